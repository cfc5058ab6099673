// Usage: http_server.mjs PORT. An MCP server of the 2025 generation, whose sessions die with it:
// the old SSE transport at /sse, and streamable HTTP at /mcp. It prints its port.

import { randomUUID, webcrypto } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

globalThis.crypto ??= webcrypto; // The SDK expects it, and Node.js 18 has none.

const sessions = new Map();
let calls = 0;

function serve(transport) {
  const server = new McpServer({ name: "http", version: "1" });
  server.registerTool("count", {}, () => ({ content: [{ type: "text", text: `${++calls}` }] }));
  server.registerTool("die", {}, () => process.exit(1));
  return server.connect(transport);
}

async function route(request, response) {
  const url = new URL(request.url, "http://localhost");
  const id = url.searchParams.get("sessionId") ?? request.headers["mcp-session-id"];
  if (request.headers["x-key"] !== "k") return response.writeHead(403).end();
  if (url.pathname === "/mute") {
    return response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
  }
  if (id && !sessions.has(id)) return response.writeHead(404).end();
  if (url.pathname === "/messages") return sessions.get(id).handlePostMessage(request, response);
  if (id) return sessions.get(id).handleRequest(request, response);
  if (url.pathname === "/sse") {
    const transport = new SSEServerTransport("/messages", response);
    sessions.set(transport.sessionId, transport);
    return serve(transport);
  }
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (newId) => sessions.set(newId, transport),
  });
  await serve(transport);
  return transport.handleRequest(request, response);
}

const server = createServer(route).listen(Number(process.argv[2]), "127.0.0.1", () =>
  console.log(server.address().port),
);
