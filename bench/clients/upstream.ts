// Usage: node upstream.ts REPLIES. An MCP server with a tool for each member of that JSON file.

import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const replies: Record<string, unknown> = JSON.parse(readFileSync(process.argv[2], "utf8"));

process.stdout.setMaxListeners(0); // The SDK adds some for each answer that waits for the pipe.
serveStdio(() => {
  const server = new McpServer({ name: "upstream", version: "1" });
  for (const [name, reply] of Object.entries(replies)) {
    const text = JSON.stringify(reply);
    server.registerTool(name, {}, () => ({ content: [{ type: "text", text }] }));
  }
  return server;
});
