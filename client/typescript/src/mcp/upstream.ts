// An MCP server whose tools programs may call.

import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { type CodeTool, declareTools } from "../declarations.js";
import { messageOf, OutcomeUnknown } from "../errors.js";
import { mayHoldBigInt, readJson } from "../json.js";
import type { ToolCall } from "../tool-calls.js";
import type { ServerEntry } from "./config.js";
import { Link, reasonOf, SessionExpired } from "./link.js";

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
  if (structuredContent === undefined) {
    return texts.length < content.length ? content : (jsonIn(text) ?? text);
  }
  // The SDK has rounded any large integer, which the same value as text still has whole.
  const json = mayHoldBigInt(text) && jsonIn(text);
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
  /** It answered at the start. If it dies later, the next call connects to it again. */
  connected = false;
  #link: Link | undefined;
  #closed = false;

  constructor(
    readonly namespace: string,
    private readonly entry: ServerEntry,
    private readonly startTimeoutMs: number,
  ) {}

  /** A server that cannot be reached has a problem and no tools, and the others carry on. */
  async connect(): Promise<void> {
    try {
      const listed = await (await this.#liveLink()).listTools();
      const byName = new Map(listed.map((tool) => [tool.name, tool]));
      this.tools = [...byName.values()].map((tool) => this.#offer(tool));
      this.connected = true;
    } catch (cause) {
      this.problems.push(`The MCP server ${this.namespace} is unavailable: ${reasonOf(cause)}`);
      await this.close();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#link?.close();
  }

  async #liveLink(): Promise<Link> {
    if (this.#closed) throw new Error("sandglass-mcp is stopping");
    if (!this.#link || this.#link.lost) this.#link = new Link(this.entry, this.startTimeoutMs);
    const link = this.#link;
    await link.ready;
    return link;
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
    const fields = withRawIntegers(input) as Record<string, unknown>;
    const send = async (): Promise<CallToolResult> =>
      (await this.#liveLink()).call(tool, fields, call.signal);
    const result = await send()
      .catch((error: unknown) => (error instanceof SessionExpired ? send() : Promise.reject(error)))
      .catch((cause: unknown) => {
        const Class = cause instanceof OutcomeUnknown ? OutcomeUnknown : Error;
        throw new Class(`the MCP server ${this.namespace} failed: ${reasonOf(cause)}`);
      });
    return plainValueOf(result);
  }
}
