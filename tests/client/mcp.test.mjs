// The official MCP clients of both generations drive sandglass-mcp, in front of real servers.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdioTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const IDENTITY = { name: "test", version: "1" };
const pathTo = (name) => fileURLToPath(new URL(name, import.meta.url));
const MCP = pathTo("../../client/typescript/bin/sandglass-mcp.js");
const folder = mkdtempSync(join(tmpdir(), "mcp-test-"));
after(() => rmSync(folder, { recursive: true }));

function write(name, content) {
  writeFileSync(
    join(folder, name),
    typeof content === "string" ? content : JSON.stringify(content),
  );
  return join(folder, name);
}

const node = (script, ...args) => ({ command: process.execPath, args: [pathTo(script), ...args] });
const odd = node("odd_server.mjs");
const files = node("../../node_modules/.bin/mcp-server-filesystem", folder);
const memory = (file) => ({
  ...node("../../node_modules/.bin/mcp-server-memory"),
  env: { MEMORY_FILE_PATH: join(folder, file) },
});
const newClient = () => new Client(IDENTITY, { versionNegotiation: { mode: "auto" } });

async function connect(t, client, transport) {
  await client.connect(transport);
  t.after(() => client.close());
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return isError ? `FAILED ${content[0].text}` : content[0].text;
  };
  return {
    client,
    search: (query) => call("search", { query, limit: 2 }),
    execute: (code, rerun) => call("execute", { code, rerun }),
  };
}

function overStdio(
  t,
  mcpServers,
  flags = [],
  client = newClient(),
  Transport = StdioClientTransport,
) {
  // As Windows saves it.
  const file = write("servers.json", `\ufeff${JSON.stringify({ mcpServers })}\r\n`);
  const command = { command: process.execPath, args: [MCP, file, ...flags], stderr: "ignore" };
  return connect(t, client, new Transport(command));
}

function refusalOf(flags, env = {}) {
  const options = { encoding: "utf8", env: { ...process.env, ...env }, timeout: 60_000 };
  const { status, stderr } = spawnSync(process.execPath, [MCP, ...flags], options);
  assert.equal(status, 1);
  return stderr;
}

const rerunIdIn = (text) => /rerun: "(\w+)"/.exec(text)[1];

test("a task that joins the filesystem and memory servers", async (t) => {
  const people = write("people.csv", "Ada,engines\nGrace,compilers\n");
  const report = join(folder, "report.txt");
  const { client, search, execute } = await overStdio(t, { files, memory: memory("joined.jsonl") });
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    ["search", "execute"],
  );
  assert.match(
    await search("read text file"),
    /read_text_file\(input: \{\n +path: string;[^]*Promise<\{\n +content: string;/,
  );
  assert.match(await search("zzz"), /No tool matches[^]*memory\.create_entities/);

  const task = `const { content } = await files.read_text_file({ path: ${JSON.stringify(people)} });
    const entities = content.trim().split("\\n").map((line) => line.split(","))
      .map(([name, field]) => ({ name, entityType: "person", observations: [field] }));
    const created = await memory.create_entities({ entities });
    const found = await memory.search_nodes({ query: "compilers" });
    await files.write_file({ path: ${JSON.stringify(report)}, content: found.FIELD[0].name });
    return created.entities.length;`;
  const failure = await execute(task.replace("FIELD", "nodes"));
  assert.match(failure, /^FAILED Error: runtime 6:/);
  // The memory server returns only the entities that are new, so a second write would give 0.
  assert.equal(await execute(task.replace("FIELD", "entities"), rerunIdIn(failure)), "2");
  assert.equal(readFileSync(report, "utf8"), "Grace");

  const missing = JSON.stringify(join(folder, "missing"));
  assert.match(
    await execute(`files.read_text_file({ path: ${missing} }).catch((e) => e.message)`),
    /^"ENOENT/,
  );
});

test("a policy forbids a flow between servers, for a client of the 2025 generation", async (t) => {
  const policy = write(
    "policy.toml",
    'forbidden_flows = [{ source = "tool:memory.*", sink = "tool:files.write*" }]',
  );
  const servers = { files, memory: memory("guarded.jsonl") };
  const { execute } = await overStdio(
    t,
    servers,
    ["--policy", policy],
    new OldClient(IDENTITY),
    OldStdioTransport,
  );
  const leak = join(folder, "leak");
  const save = `await files.write_file({ path: ${JSON.stringify(leak)}, content: "x" })`;
  assert.match(await execute(`await memory.read_graph(); ${save}`), /^FAILED Error: policy/);
  assert(!existsSync(leak));
  await execute(save);
  assert(existsSync(leak));
});

test("awkward and dead servers", async (t) => {
  const servers = {
    "my-odd": odd,
    gone: { command: join(folder, "no-such-program") },
    off: { disabled: true },
  };
  const { search, execute } = await overStdio(t, servers, ["--tool-timeout", "2"]);
  assert.equal(
    await execute("Promise.all([my_odd.get_id_2(), my_odd.get_id(), my_odd.malformed()])"),
    '[{"id":9007199254740993},"007",[1]]',
  );
  assert.equal(await execute("(await my_odd.picture())[0].mimeType"), '"image/png"');
  const sent = await execute("my_odd.kind({ id: [2n ** 60n] })");
  assert.match(sent, JSON.rawJSON ? /^"number"$/ : /needs Node.js 22/);
  assert.match(await search(""), /offered without types: .*malformed.*#\/no/);
  assert.match(await execute("gone.anything()"), /The MCP server gone is unavailable: .*ENOENT/);

  const timeout = await execute("my_odd.hang()");
  assert.match(timeout, /^FAILED Error: deadline.*my_odd\.hang/);
  assert.match(await execute("my_odd.hang()", rerunIdIn(timeout)), /check before making it again/);
  assert.equal(await execute("my_odd.mistyped()"), '{"count":"many"}');
});

test("a server that dies is started again", async (t) => {
  const { execute } = await overStdio(t, { odd });
  assert.match(await execute("odd.die()"), /^FAILED .*server odd failed.*may have taken effect/);
  assert.equal(await execute("Promise.all([odd.get_id(), odd.get_id()])"), '["007","007"]');
});

test("a rerun does not repeat a write whose server died", async (t) => {
  const { execute } = await overStdio(t, { odd });
  const failure = await execute("odd.die()");
  assert.match(await execute("odd.die()", rerunIdIn(failure)), /check before making it again/);
});

test("long messages", async (t) => {
  const { execute } = await overStdio(t, { odd });
  assert.equal(await execute("(await odd.long({ length: 12e6 })).length"), "12000000");
  assert.match(await execute("odd.long({ length: 68e6 })"), /^FAILED .*exceeded maximum size/);
  assert.match(await execute(" ".repeat(11e6)), /^FAILED Error: limit/);
  assert.equal(await execute("odd.get_id()"), '"007"');
  await assert.rejects(execute(" ".repeat(68e6)), /closed/);
});

/** Starts a program, and returns it with the first match of `pattern` in its output. */
async function startUntil(t, { command, args, env }, output, pattern) {
  const child = spawn(command, args, { env });
  const exited = once(child, "exit");
  t.after(() => (child.kill(), exited));
  for await (const line of createInterface(child[output])) {
    const found = pattern.exec(line)?.[1];
    if (found) return { child, exited, found };
  }
  assert.fail(`${command} did not start`);
}

const httpServer = (t, port) => startUntil(t, node("http_server.mjs", port), "stdout", /(\d+)/);

test("the sessions of SSE and streamable HTTP outlive their server", async (t) => {
  const { found: port, exited } = await httpServer(t, "0");
  const at = (path) => ({ url: `http://127.0.0.1:${port}/${path}`, headers: { "X-Key": "k" } });
  const { execute } = await overStdio(t, { sse: { ...at("sse"), type: "sse" }, web: at("mcp") });
  assert.equal(await execute("[await sse.count(), await web.count()]"), '["1","2"]');

  assert.match(await execute("sse.die()"), /^FAILED .*server sse failed.*may have taken effect/);
  await exited;
  for (const name of ["sse", "web"]) {
    assert.match(await execute(`${name}.count()`), /^FAILED .*ECONNREFUSED/);
  }
  await httpServer(t, port);
  const counts = "(await Promise.all([web.count(), web.count(), sse.count()])).sort()";
  assert.equal(await execute(counts), '["1","2","3"]');

  const mute = write("mute.json", { mcpServers: { mute: { ...at("mute"), type: "sse" } } });
  assert.match(refusalOf([mute, "--start-timeout", "0.5"]), /mute is unavailable: no answer/);
});

test("a sandglassd elsewhere, over TLS and with a key", async (t) => {
  const pem = join(folder, "server.pem");
  const certify = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=server
    -addext subjectAltName=IP:127.0.0.1`;
  spawnSync("openssl", [...certify.split(/\s+/), "-out", pem, "-keyout", pem]);
  const [, key, , hash] = String(spawnSync("sandglassd", ["--new-key"]).stdout).split(/\s+/);
  const tenants = write("tenants.toml", `[tenants.a]\napi_keys = ["${hash}"]\nrun.fuel = 5000`);
  const args = ["--listen=127.0.0.1:0", "--metrics=off", "--config", tenants];
  const daemon = { command: "sandglassd", args: [...args, "--tls-cert", pem, "--tls-key", pem] };
  const { found: address } = await startUntil(t, daemon, "stderr", /"address":"(.*?)"/);

  const flags = [write("remote.json", { mcpServers: { odd } }), "--server", address];
  for (const [trust, env] of [
    [["--tls-ca", pem], { SANDGLASS_API_KEY: key }],
    [["--tls"], { SANDGLASS_API_KEY: key, NODE_EXTRA_CA_CERTS: pem }],
  ]) {
    const command = { command: process.execPath, args: [MCP, ...flags, ...trust], env };
    const { execute } = await connect(t, newClient(), new StdioClientTransport(command));
    assert.equal(await execute("odd.get_id()"), '"007"');
    assert.match(await execute("for (let i = 0; i < 9000; i++) {}"), /^FAILED Error: fuel/);
  }
  assert.match(refusalOf([...flags, "--tls-ca", pem]), /refused these credentials/);
  assert.match(refusalOf([...flags, "--tls"]), /self.signed/);
  assert.match(refusalOf(flags), /unavailable/);
});

test("streamable HTTP checks the token, Host and Origin", async (t) => {
  const file = write("http.json", { mcpServers: { odd } });
  const env = { ...process.env, SANDGLASS_MCP_TOKEN: "open sesame" };
  const command = { command: process.execPath, args: [MCP, file, "--http", "0"], env };
  const { found: url } = await startUntil(t, command, "stderr", /^Serving (.*)/);
  const headers = { Authorization: "Bearer open sesame" };
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  assert.equal(await (await connect(t, newClient(), transport)).execute("odd.get_id()"), '"007"');

  for (const [changed, status] of [
    [{ Authorization: "Bearer wrong" }, 401],
    [{ Host: "rebound.example" }, 403],
    [{ Origin: "https://elsewhere.example" }, 403],
    [{ "Content-Length": (64 << 20) + 1, Connection: "close" }, 413],
  ]) {
    const posted = request(url, { method: "POST", headers: { ...headers, ...changed } }).end("{}");
    assert.equal((await once(posted, "response"))[0].resume().statusCode, status);
  }

  const { execute } = await overStdio(t, { remote: { url, headers } });
  assert.equal(await execute("remote.execute({ code: '[1 + 2]' })"), "[3]");
});

test("it refuses to start with bad settings", () => {
  const good = write("good.json", { mcpServers: { odd } });
  const flow = { forbiddenFlows: [{ source: "tool:od.*", sink: "tool:odd.*" }] };
  const silent = { command: process.execPath, args: ["-e", "process.stdin.resume()"] };
  for (const [flags, words] of [
    [[good, "--http", "0.0.0.0:0"], /set SANDGLASS_MCP_TOKEN/],
    [[good, "--policy", write("blank.toml", "\r\n")], /blank.toml: it is blank/],
    [[good, "--tls"], /need --server/],
    [[good, "--policy", write("typo.toml", "forbiden_flows = []")], /typo.toml: .*forbiden_flows/],
    [[good, "--policy", write("flow.json", flow)], /tool:od\.\* matches no tool/],
    [
      [write("bad.json", { mcpServers: { a: { args: [] } } })],
      /a command or a url\n.*mcpServers\.a/,
    ],
    [
      [write("silent.json", { mcpServers: { silent } }), "--start-timeout", "0.5"],
      /silent is unavailable/,
    ],
  ]) {
    assert.match(refusalOf(flags), words);
  }
});

test("an empty setting is not taken for an absent one", () => {
  const good = write("good.json", { mcpServers: { odd } });
  for (const flag of ["--tls-ca", "--server", "--http", "--allow-host"]) {
    assert.match(refusalOf([good, flag, ""]), new RegExp(`${flag} is empty`));
  }
  assert.match(refusalOf([good, "--http", "0"], { SANDGLASS_MCP_TOKEN: "" }), /TOKEN is empty/);
  const nowhere = write("nowhere.json", { mcpServers: { odd: { ...odd, cwd: "" } } });
  assert.match(refusalOf([nowhere]), /it is empty\n.*odd\.cwd/);
});

test("credentials that fetch would quote are refused, and not shown", () => {
  for (const [entry, words] of [
    [{ url: "http://ada:hush@127.0.0.1:1/mcp" }, /credentials in headers/],
    [{ url: "http://hush@127.0.0.1:1/mcp" }, /credentials in headers/],
    [{ url: "http://ada:hush@" }, /Invalid URL/],
    [{ url: "http://127.0.0.1:1/mcp", headers: { Key: "hush\nhush" } }, /no header can/],
  ]) {
    const refusal = refusalOf([write("secret.json", { mcpServers: { entry } })]);
    assert.match(refusal, words);
    assert.doesNotMatch(refusal, /hush/);
  }
});
