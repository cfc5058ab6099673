// Many tools behind one, which takes a program.

import { randomBytes } from "node:crypto";
import type { CallRecord } from "./call-history.js";
import type { Sandglass } from "./client.js";
import { type CodeTool, declarationsOf, type DeclaredTool, declareTools } from "./declarations.js";
import { ApprovalRequired, errorOf, SandglassError } from "./errors.js";
import { errorText, resultText } from "./model-text.js";
import type { Attendance, ResumeOptions, RunOptions } from "./requests.js";
import type { RunResult } from "./results.js";
import type { Tools } from "./tool-calls.js";

export type { CodeTool };

const MIN_OUTPUT_LENGTH = 500;
const MAX_KEPT_RUNS = 1000;
const MAX_KEPT_LENGTH = 64 << 20;

export const INSTRUCTIONS = `Runs a JavaScript program in a sandbox, and gives its result and logs.
The program is the body of an async function: use await and return at the top level. It reaches the outside only by calling tools, which return promises and throw an Error if they fail. There is no import, fetch or file system.
Do a whole task in one program, start independent calls together with Promise.all, and return only what you need, as JSON data. No variable outlasts the program.`;

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: {
    type: "object";
    properties: Record<string, { type: "string"; description: string }>;
    required: string[];
  };
}

export interface CodeModeOptions extends Pick<RunOptions, "args" | "policy" | "quotas"> {
  /** The default is `execute`. */
  name?: string;
  /** The most characters in a result's text. The default is 20,000. */
  maxOutputLength?: number;
}

export interface CodeModeResult {
  /** For the model. */
  text: string;
  isError: boolean;
  result?: RunResult;
  error?: SandglassError;
}

export class CodeMode {
  /** The one tool to give a model. Pass what the model sends it to `execute`. */
  readonly definition: ToolDefinition;
  readonly declarations: string;
  readonly declaredTools: readonly DeclaredTool[];
  readonly maxOutputLength: number;
  readonly #tools: Tools = {};
  readonly #failedRuns = new Map<string, { calls: CallRecord[]; length: number }>();
  #keptLength = 0;

  constructor(
    private readonly client: Sandglass,
    tools: readonly CodeTool[],
    private readonly options: CodeModeOptions = {},
  ) {
    this.maxOutputLength = options.maxOutputLength ?? 20_000;
    if (this.maxOutputLength < MIN_OUTPUT_LENGTH) {
      throw errorOf({ code: "argument", message: `maxOutputLength is under ${MIN_OUTPUT_LENGTH}` });
    }
    this.declaredTools = declareTools(tools);
    for (const { path, tool } of this.declaredTools) {
      this.#tools[path] = { handler: (call, input = {}) => tool.handler(input, call) };
    }
    this.declarations = declarationsOf(this.declaredTools);
    this.definition = {
      name: options.name ?? "execute",
      description: `${INSTRUCTIONS}\n\n${this.declarations}`,
      inputSchema: {
        type: "object",
        properties: {
          code: { type: "string", description: "The program." },
          rerun: { type: "string", description: "When correcting a program: the id in its error." },
        },
        required: ["code"],
      },
    };
  }

  /** A failure is a result too. Only `ApprovalRequired` and a cancellation are thrown. */
  execute(input: unknown, options: Omit<Attendance, "tools"> = {}): Promise<CodeModeResult> {
    return this.#report(() => {
      const { code, rerun } = (input ?? {}) as { code?: unknown; rerun?: unknown };
      if (typeof code !== "string") {
        throw errorOf({ code: "argument", message: "give the program as a string in `code`" });
      }
      const { args, policy, quotas } = this.options;
      return this.client.run(code, {
        ...options,
        args,
        policy,
        quotas: { replyWaitMs: 60_000, ...quotas },
        reuse: rerun ? this.#callsOf(String(rerun)) : [],
        tools: this.#tools,
        typescript: true,
      });
    });
  }

  /** Continues from the snapshot of an `ApprovalRequired`. */
  resume(
    snapshot: Uint8Array,
    options: Omit<ResumeOptions, "tools"> = {},
  ): Promise<CodeModeResult> {
    return this.#report(() => this.client.resume(snapshot, { ...options, tools: this.#tools }));
  }

  async #report(run: () => Promise<RunResult>): Promise<CodeModeResult> {
    try {
      const result = await run();
      return { text: resultText(result, this.maxOutputLength), isError: false, result };
    } catch (error) {
      if (!(error instanceof SandglassError) || error instanceof ApprovalRequired) throw error;
      if (error.code === "cancelled") throw error;
      const text = errorText(error, this.#keep(error.calls), this.maxOutputLength);
      return { text, isError: true, error };
    }
  }

  #callsOf(rerunId: string): CallRecord[] {
    const run = this.#failedRuns.get(rerunId);
    if (run) return run.calls;
    const message =
      "that `rerun` id is unknown, so nothing ran. Leave it out, and the calls that are done too";
    throw errorOf({ code: "argument", message });
  }

  /** Returns the id under which the calls are kept, if there are any to reuse. */
  #keep(calls: CallRecord[]): string | undefined {
    if (calls.every((call) => call.outcome === "threw")) return undefined;
    const length = calls.reduce(
      (sum, call) => sum + call.argsJson.length + (call.valueJson?.length ?? 0),
      0,
    );
    this.#keptLength += length;
    for (const [id, oldest] of this.#failedRuns) {
      if (this.#failedRuns.size < MAX_KEPT_RUNS && this.#keptLength <= MAX_KEPT_LENGTH) break;
      this.#failedRuns.delete(id);
      this.#keptLength -= oldest.length;
    }
    const id = randomBytes(8).toString("hex");
    this.#failedRuns.set(id, { calls, length });
    return id;
  }
}
