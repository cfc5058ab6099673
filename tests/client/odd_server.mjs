// An MCP server of the 2026 generation, with tools that are awkward to offer.

import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (text) => ({ content: [{ type: "text", text }] });
const BIG = '{"id":9007199254740993}';
const handlers = {
  "get-id": () => ({ ...text(BIG), structuredContent: JSON.parse(BIG) }),
  get_id: () => text("007"),
  picture: () => ({ content: [{ type: "image", data: "AA==", mimeType: "image/png" }] }),
  kind: ({ id }) => text(typeof id[0]),
  hang: () => new Promise(() => {}),
  die: () => process.exit(1),
  malformed: () => text("[1]"),
  long: ({ length }) => text("x".repeat(length)),
  mistyped: () => ({ ...text("{}"), structuredContent: { count: "many" } }),
};
const tools = Object.keys(handlers).map((name) => ({
  name,
  inputSchema: { type: "object", properties: name === "malformed" ? { a: { $ref: "#/no" } } : {} },
  ...(name === "mistyped" && {
    outputSchema: { type: "object", properties: { count: { type: "number" } } },
  }),
}));

serveStdio(
  () => {
    const server = new Server({ name: "odd", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }) => handlers[params.name](params.arguments));
    return server;
  },
  { legacy: "reject" },
);
