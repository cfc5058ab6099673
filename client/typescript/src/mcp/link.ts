// One connection to an upstream MCP server. The SDK cannot revive one that is lost.

import { createRequire } from "node:module";
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { messageOf, OutcomeUnknown } from "../errors.js";
import type { ServerEntry } from "./config.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
export const IMPLEMENTATION = { name: "sandglass-mcp", version };

/**
 * The SDK hangs up on a longer message. This leaves room for a reply of the default quota, 16 MiB,
 * which a server sends twice: as data, and as escaped text.
 */
export const MAX_MESSAGE_BYTES = 64 << 20;

// The run's own quota ends the wait for a tool, and marks the call as one that may have acted.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** The server has forgotten the session, and so did not carry out the call. */
export class SessionExpired extends Error {}

function transportFor({ command, args, env, cwd, url, type, headers }: ServerEntry): Transport {
  if (command) {
    return new StdioClientTransport({ command, args, env, cwd, maxBufferSize: MAX_MESSAGE_BYTES });
  }
  const Class = type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Class(new URL(url as string), { requestInit: { headers } });
}

/** `fetch` says only "fetch failed", and keeps the reason as the cause. */
export function reasonOf(error: unknown): string {
  const cause = error instanceof TypeError && error.cause;
  return cause ? `${messageOf(error)}: ${messageOf(cause)}` : messageOf(error);
}

export class Link {
  /** Settles once the server has answered, or has failed to. */
  readonly ready: Promise<void>;
  /** It takes no further calls. */
  lost = false;
  readonly #client: Client;
  readonly #transport: Transport;
  #callsUnderWay = 0;
  #lastError: Error | undefined;

  constructor(
    entry: ServerEntry,
    private readonly startTimeoutMs: number,
  ) {
    this.#transport = transportFor(entry);
    this.#client = new Client(IMPLEMENTATION, {
      versionNegotiation: {
        mode: entry.type === "sse" ? "legacy" : "auto",
        probe: { timeoutMs: startTimeoutMs / 2 },
      },
    });
    this.#client.onclose = () => (this.lost = true);
    this.#client.onerror = (error) => {
      this.#lastError = error;
      // The old transport's session ends with its stream. The SDK would open another stream, but
      // neither initialize the new session nor fail the old one's calls.
      if (error instanceof SseError) setImmediate(() => void this.close());
    };
    this.ready = this.#connect();
  }

  async listTools(): Promise<Tool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    const signal = AbortSignal.timeout(this.startTimeoutMs);
    return (await this.#client.listTools({}, { signal, timeout: this.startTimeoutMs })).tools;
  }

  async call(
    tool: Tool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    // Given an output schema, the SDK would throw away the result of a call that has taken effect.
    const toolDefinition = { ...tool, outputSchema: undefined };
    const options = { signal, timeout: NO_TIMEOUT_MS, toolDefinition };
    this.#callsUnderWay++;
    this.#lastError = undefined;
    try {
      return await this.#client.callTool({ name: tool.name, arguments: input }, options);
    } catch (cause) {
      throw this.#explain(cause);
    } finally {
      if (--this.#callsUnderWay === 0 && this.lost) void this.close();
    }
  }

  /** Fails the calls that are under way. */
  close(): Promise<void> {
    this.lost = true;
    return this.#client.close();
  }

  async #connect(): Promise<void> {
    // The SDK's time-out does not cover the wait for the old transport's first event.
    let timer: NodeJS.Timeout | undefined;
    const tooLate = new Promise<never>((_resolve, reject) => {
      const error = new Error(`no answer in ${this.startTimeoutMs / 1000} s`);
      timer = setTimeout(reject, this.startTimeoutMs, error);
    });
    try {
      const connected = this.#client.connect(this.#transport, { timeout: NO_TIMEOUT_MS });
      await Promise.race([connected, tooLate]);
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  #explain(cause: unknown): Error {
    if (cause instanceof ProtocolError) return cause;
    // The specification asks for 404, and many servers say 400.
    const refused = cause instanceof SdkHttpError && [400, 404].includes(cause.status);
    if (refused && this.#transport.sessionId) {
      this.lost = true;
      return new SessionExpired(messageOf(cause));
    }
    const reason = reasonOf((this.lost && this.#lastError) || cause);
    return new OutcomeUnknown(`${reason}. The call may have taken effect`, { cause });
  }
}
