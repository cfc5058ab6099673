// The files of docs/mcp.md work, however they were saved.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { readPolicy, readServers } from "../../client/typescript/dist/mcp/config.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const page = readFileSync(join(root, "docs/mcp.md"), "utf8");
const folder = mkdtempSync(join(tmpdir(), "año-"));
after(() => rmSync(folder, { recursive: true }));
process.env.CRM_TOKEN = "token";

function example(language) {
  const [, text] = new RegExp("```" + language + " .*\\n([^]*?)```").exec(page);
  return text.replaceAll("/srv/notes", folder);
}

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("a byte-order mark, CRLF and the final newline change nothing", () => {
  for (const [read, name, text] of [
    [readServers, "é.json", example("json")],
    [readPolicy, "é.toml", `# Zoë\n${example("toml")}`],
  ]) {
    const clean = read(write(name, text));
    for (const saved of [`\ufeff${text}`, text.replaceAll("\n", "\r\n"), text.trimEnd()]) {
      assert.deepEqual(read(write(name, saved)), clean);
    }
    assert.throws(() => read(write(name, Buffer.from(`\ufeff${text}`, "utf16le"))), /utf-8/i);
  }
});

test("the program runs on the servers, under the policy", async (t) => {
  const { files, memory } = JSON.parse(example("json")).mcpServers;
  // The packages are installed already, so nothing is fetched.
  const installed = ({ args: [, name, ...rest] }) => ({
    command: process.execPath,
    args: [join(root, "node_modules", name, "dist/index.js"), ...rest],
    env: { MEMORY_FILE_PATH: join(folder, "memory.jsonl") },
  });
  const mcpServers = { files: installed(files), memory: installed(memory), crm: installed(memory) };
  const args = [
    join(root, "client/typescript/bin/sandglass-mcp.js"),
    write("servers.json", JSON.stringify({ mcpServers })),
    "--policy",
    write("policy.toml", example("toml")),
  ];
  write("people.txt", "Ada\nZoë");

  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  t.after(() => client.close());
  const result = await client.callTool({ name: "execute", arguments: { code: example("js") } });
  assert.equal(result.content[0].text, "2");
});
