// An MCP server whose tools programs may call.

import { createRequire } from "node:module";
import { isDeepStrictEqual } from "node:util";
import {
  type CallToolResult,
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type CodeTool, declareTools } from "../declarations.js";
import { messageOf } from "../errors.js";
import { readJson } from "../json.js";
import type { ToolCall } from "../tool-calls.js";
import type { ServerEntry } from "./config.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
export const IMPLEMENTATION = { name: "sandglass-mcp", version };

// The run's own quota ends the wait for a tool, and marks the call as one that may have acted.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

function transportFor({ command, args, env, cwd, url, type, headers }: ServerEntry): Transport {
  if (command) return new StdioClientTransport({ command, args, env, cwd });
  const Class = type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Class(new URL(url as string), { requestInit: { headers } });
}

function jsonIn(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? readJson(text) : undefined;
  } catch {
    return undefined;
  }
}

function plainValueOf({ content, structuredContent, isError }: CallToolResult): unknown {
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const text = texts.join("\n");
  if (isError) throw new Error(text || "the tool failed, and gave no reason");
  const json = jsonIn(text);
  if (structuredContent === undefined)
    return texts.length < content.length ? content : (json ?? text);
  // The SDK has rounded any large integer, which the same value as text still has whole.
  return json && isDeepStrictEqual(JSON.parse(text), structuredContent) ? json : structuredContent;
}

/** The SDK writes its messages with JSON.stringify, which refuses a BigInt. */
function withRawIntegers(value: unknown): unknown {
  if (typeof value === "bigint") {
    const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };
    if (!rawJSON) throw new Error(`sandglass-mcp needs Node.js 22 to send the integer ${value}`);
    return rawJSON(String(value));
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withRawIntegers);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, withRawIntegers(inner)]),
  );
}

export class Upstream {
  tools: CodeTool[] = [];
  /** What is wrong with it, in words for the operator and the model. */
  readonly problems: string[] = [];
  connected = false;
  readonly #client: Client;

  constructor(
    readonly namespace: string,
    private readonly entry: ServerEntry,
    private readonly startTimeoutMs: number,
  ) {
    this.#client = new Client(IMPLEMENTATION, {
      versionNegotiation: {
        mode: entry.type === "sse" ? "legacy" : "auto",
        probe: { timeoutMs: startTimeoutMs / 2 },
      },
    });
  }

  /** A server that cannot be reached has a problem and no tools, and the others carry on. */
  async connect(): Promise<void> {
    const options = {
      signal: AbortSignal.timeout(this.startTimeoutMs),
      timeout: this.startTimeoutMs,
    };
    try {
      await this.#client.connect(transportFor(this.entry), options);
      const listed =
        this.#client.getServerCapabilities()?.tools && (await this.#client.listTools({}, options));
      const byName = new Map(listed?.tools.map((tool) => [tool.name, tool]));
      this.tools = [...byName.values()].map((tool) => this.#offer(tool));
      this.connected = true;
    } catch (cause) {
      this.problems.push(`The MCP server ${this.namespace} is unavailable: ${messageOf(cause)}`);
      await this.close();
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #offer(tool: Tool): CodeTool {
    const { name, description, inputSchema, outputSchema } = tool;
    const untyped: CodeTool = {
      name,
      namespace: this.namespace,
      description,
      handler: (input, call) => this.#call(tool, input, call),
    };
    try {
      const typed = { ...untyped, inputSchema, outputSchema };
      declareTools([typed]);
      return typed;
    } catch (cause) {
      this.problems.push(
        `A tool of ${this.namespace} is offered without types: ${messageOf(cause)}`,
      );
      return untyped;
    }
  }

  async #call(tool: Tool, input: unknown, call: ToolCall): Promise<unknown> {
    // MCP has no idempotency keys.
    if (call.repeated && !tool.annotations?.readOnlyHint && !tool.annotations?.idempotentHint) {
      throw new Error(
        `the failed run made this call to ${call.name}, which may have taken effect: check before making it again`,
      );
    }
    if (typeof input !== "object" || input === null || Array.isArray(input)) {
      throw new Error(`${call.name} takes one object`);
    }
    const request = {
      name: tool.name,
      arguments: withRawIntegers(input) as Record<string, unknown>,
    };
    const result = await this.#client
      .callTool(request, { signal: call.signal, timeout: NO_TIMEOUT_MS })
      .catch((cause: unknown) => {
        throw new Error(`the MCP server ${this.namespace} failed: ${messageOf(cause)}`);
      });
    return plainValueOf(result);
  }
}
