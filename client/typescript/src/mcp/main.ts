// sandglass-mcp: reads the command line, connects to the MCP servers, and serves until it is stopped.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { Sandglass } from "../client.js";
import { CodeMode } from "../code-mode.js";
import { messageOf } from "../errors.js";
import { identifiersFor, RESERVED_GLOBALS } from "../identifiers.js";
import { checkFlows, readPolicy, readServers } from "./config.js";
import { Gateway } from "./gateway.js";
import { httpSettingsOf, serveHttp } from "./http.js";
import { IMPLEMENTATION, MAX_MESSAGE_BYTES } from "./link.js";
import { Upstream } from "./upstream.js";

const USAGE = `Usage: sandglass-mcp [OPTION...] FILE
Offers the tools of the servers in FILE's "mcpServers" as two: search and execute.

  --policy FILE            Allowed tools and forbidden flows, as TOML or JSON
  --http [HOST:]PORT       Serve streamable HTTP at /mcp, rather than stdio
  --allow-host NAME        A further name that Host and Origin may have; repeatable
  --server HOST:PORT       The sandglassd to use (default: start one from PATH)
  --tls, --tls-ca PEM      Reach it over TLS
  --tool-timeout SECONDS   The longest wait for one call (default: 60)
  --start-timeout SECONDS  The longest wait for an MCP server to start (default: 30)
  --max-output N           The most characters in a result (default: 20000)
  --help, --version

SANDGLASS_MCP_TOKEN is the bearer token that HTTP callers must send, and is needed beyond
loopback. SANDGLASS_API_KEY is the key for --server.`;

const OPTIONS = {
  policy: { type: "string" },
  http: { type: "string" },
  "allow-host": { type: "string", multiple: true },
  server: { type: "string" },
  tls: { type: "boolean" },
  "tls-ca": { type: "string" },
  "tool-timeout": { type: "string", default: "60" },
  "start-timeout": { type: "string", default: "30" },
  "max-output": { type: "string", default: "20000" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;

const opened: { close(): Promise<void> }[] = [];

async function stop(exitCode: number): Promise<never> {
  await Promise.allSettled(opened.map((resource) => resource.close()));
  process.exit(exitCode);
}

function wholeNumber(flag: string, text: string, scale = 1): number {
  const value = Math.ceil(Number(text) * scale);
  if (value > 0 && value < 2 ** 31) return value;
  throw new Error(`${flag} takes a positive number, not ${text}`);
}

/** A shell variable that is unset must not quietly drop a certificate, a server or a token. */
function refuseEmpty(settings: Record<string, unknown>, prefix = ""): void {
  for (const [name, value] of Object.entries(settings)) {
    if ([value].flat().includes("")) throw new Error(`${prefix}${name} is empty`);
  }
}

async function connectUpstreams(file: string, startTimeoutMs: number): Promise<Upstream[]> {
  const servers = readServers(file);
  const namespaces = identifiersFor([...servers.keys()], RESERVED_GLOBALS);
  const upstreams = [...servers].map(
    ([name, entry]) => new Upstream(namespaces.get(name) as string, entry, startTimeoutMs),
  );
  opened.push(...upstreams);
  await Promise.all(upstreams.map((upstream) => upstream.connect()));
  for (const problem of upstreams.flatMap((upstream) => upstream.problems)) console.error(problem);
  if (upstreams.some((upstream) => upstream.connected)) return upstreams;
  throw new Error(`${file} has no MCP server that works`);
}

function serveOnStdio(gateway: Gateway): void {
  const { stdin, stdout } = process;
  stdout.setMaxListeners(0); // The SDK adds some for each answer that waits for the pipe.
  const transport = new StdioServerTransport(stdin, stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  const onerror = (error: Error): void => console.error(`sandglass-mcp: ${error.message}`);
  serveStdio(() => gateway.newServer(), { transport, onerror });
  // The transport closes at the end of its input, but also on a message that is too long.
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    void stop(stdin.readableEnded ? 0 : 1);
  };
}

async function main(): Promise<void> {
  const { values: flags, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (flags.help) return console.log(USAGE);
  if (flags.version) return console.log(`${IMPLEMENTATION.name} ${IMPLEMENTATION.version}`);
  const [file] = positionals;
  if (file === undefined || positionals.length > 1)
    throw new Error(`expected one file\n\n${USAGE}`);

  const token = process.env.SANDGLASS_MCP_TOKEN;
  const apiKey = process.env.SANDGLASS_API_KEY || undefined;
  refuseEmpty(flags, "--");
  if (flags.http) refuseEmpty({ SANDGLASS_MCP_TOKEN: token });
  const http = flags.http && httpSettingsOf(flags.http, token, flags["allow-host"] ?? []);
  const policy = flags.policy === undefined ? {} : readPolicy(flags.policy);
  const quotas = { replyWaitMs: wholeNumber("--tool-timeout", flags["tool-timeout"], 1000) };
  const maxOutputLength = wholeNumber("--max-output", flags["max-output"]);
  const startTimeoutMs = wholeNumber("--start-timeout", flags["start-timeout"], 1000);
  const tls = flags["tls-ca"] ? { ca: readFileSync(flags["tls-ca"]) } : flags.tls;
  if (tls && !flags.server) throw new Error("--tls and --tls-ca need --server");

  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void stop(0));
  const client = new Sandglass(flags.server, flags.server ? { tls, apiKey } : {});
  opened.push(client);
  await client.compile("");
  const upstreams = await connectUpstreams(file, startTimeoutMs);
  const tools = upstreams.flatMap((upstream) => upstream.tools);
  const codeMode = new CodeMode(client, tools, { policy, quotas, maxOutputLength });
  checkFlows(
    policy,
    codeMode.declaredTools.map((tool) => tool.path),
    upstreams.filter((upstream) => !upstream.connected).map((upstream) => upstream.namespace),
  );

  const gateway = new Gateway(codeMode, upstreams);
  if (http) return console.error(`Serving ${await serveHttp(() => gateway.newServer(), http)}`);
  serveOnStdio(gateway);
}

await main().catch((error: unknown) => {
  console.error(`sandglass-mcp: ${messageOf(error)}`);
  return stop(1);
});
