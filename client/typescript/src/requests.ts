// A caller's options, and the protocol's messages for them.

import { create, type DescMessage, fromJsonString, type MessageShape } from "@bufbuild/protobuf";
import type { CallRecord } from "./call-history.js";
import { errorOf, messageOf } from "./errors.js";
import { QuotasSchema, type Start, StartSchema } from "./generated/sandglass/v1/execution_pb.js";
import * as executor from "./generated/sandglass/v1/executor_pb.js";
import * as program from "./generated/sandglass/v1/program_pb.js";
import { writeJson } from "./json.js";
import type { LogLine, Usage } from "./results.js";
import type { Tools } from "./tool-calls.js";

/** Limits on one run. They can only be lower than the tenant's. */
export interface Quotas {
  fuel?: number;
  memoryBytes?: number;
  deadlineMs?: number;
  /** The longest wait for one tool. */
  replyWaitMs?: number;
  calls?: number;
  callsInFlight?: number;
  sourceBytes?: number;
  replyBytes?: number;
  resultBytes?: number;
  logBytes?: number;
}

/** What a program may do, besides the tenant's rules. `*` stands for any characters. */
export interface Policy {
  hosts?: string[];
  tools?: string[];
  secrets?: { parameter: string; hosts?: string[] }[];
  /** Between labels such as `tool:Crm.*`, `host:example.com` and `param:token`. */
  forbiddenFlows?: { source: string; sink: string }[];
  maxComplexityDegree?: number;
}

/** A Safescript op. The tool of the same name implements it, and gets the record of its fields. */
export interface CustomOp {
  name: string;
  fields?: string[];
  staticFields?: string[];
  memoryBytes?: number;
  runtimeMs?: number;
  diskBytes?: number;
}

export type Rendering = "docs" | "typescript" | "python" | "mermaid" | "dot";

export interface ProgramOptions {
  /** The default is `sandscript`. */
  language?: "sandscript" | "safescript";
  /** SandScript: accept and ignore TypeScript's types. */
  typescript?: boolean;
  /** Safescript: the source of each import, by its path from the entry file's folder or its URL. */
  modules?: Record<string, string>;
  ops?: CustomOp[];
  /** Safescript: the entry function. */
  function?: string;
  tools?: Tools;
  policy?: Policy;
}

export interface CompileOptions extends ProgramOptions {
  renderings?: Rendering[];
  allFunctions?: boolean;
}

/** How the caller takes part in a run, whether it is new or resumed. */
export interface Attendance {
  tools?: Tools;
  /** Cancels the run and its tools. */
  signal?: AbortSignal;
  onLog?: (line: LogLine) => void;
  /** Called when `pauseAfterFuel` is spent. Returns how much more to grant; 0 cancels the run. */
  onPause?: (usage: Usage) => number | Promise<number>;
}

export interface RunOptions extends ProgramOptions, Attendance {
  args?: unknown;
  quotas?: Quotas;
  /**
   * Keep a journal, so that the run survives its server and can wait for an approval. The default
   * is true for SandScript. Safescript that draws cryptographic randomness cannot have one.
   */
  durable?: boolean;
  /** The `calls` of a failed run. A call that is the same as one of them gets its answer. */
  reuse?: readonly CallRecord[];
  /** SandScript: refuse a program that names an unknown tool or global, before its first effect. */
  strict?: boolean;
  pauseAfterFuel?: number;
  /** A W3C trace context, for the server's logs. */
  traceparent?: string;
}

export interface ResumeOptions extends Attendance {
  /** By idempotency key: true calls the tool with `approved` set, false throws in the program. */
  decisions?: Record<string, boolean>;
}

function argumentError(option: string, cause: unknown): Error {
  return errorOf({ code: "argument", message: `${option}: ${messageOf(cause)}` });
}

// Going by way of JSON refuses a misspelt key, which would otherwise lift a restriction.
function messageFrom<Schema extends DescMessage>(
  schema: Schema,
  option: string,
  value: unknown,
): MessageShape<Schema> {
  try {
    return fromJsonString(schema, writeJson(value));
  } catch (cause) {
    throw argumentError(option, cause);
  }
}

function enumValue<Value>(values: Record<string, Value | string>, name: string): Value {
  const value = values[name.toUpperCase()];
  if (typeof value !== "number") throw argumentError(name, "no such language or rendering");
  return value;
}

/** Encoding would silently replace a lone surrogate, and so change the program. */
export function checkedSource(source: string): string {
  if (typeof source !== "string") throw argumentError("source", "expected a string");
  if (/\p{Surrogate}/u.test(source)) throw argumentError("source", "it has a lone surrogate");
  return source;
}

export function policyOf(policy: Policy): program.Policy {
  const { hosts, tools } = policy;
  return messageFrom(program.PolicySchema, "policy", {
    ...policy,
    hosts: hosts === undefined ? undefined : { names: hosts },
    tools: tools === undefined ? undefined : { names: tools },
  });
}

function programOf(source: string, options: ProgramOptions): program.Program {
  return create(program.ProgramSchema, {
    language: enumValue<program.Language>(program.Language, options.language ?? "sandscript"),
    source: checkedSource(source),
    typescript: options.typescript,
    modules: Object.entries(options.modules ?? {}).map(([name, text]) => ({
      name,
      source: checkedSource(text),
    })),
    customOps: options.ops?.map((op) => messageFrom(program.CustomOpSchema, "ops", op)),
  });
}

function hostFunctionsOf(tools: Tools = {}): program.HostFunction[] {
  return Object.entries(tools).map(([name, tool]) => {
    const returnsPromise = typeof tool === "function" || !tool.blocking;
    return create(program.HostFunctionSchema, { name, returnsPromise });
  });
}

function argsJsonOf(args: unknown): string {
  try {
    return writeJson(args);
  } catch (cause) {
    throw argumentError("args", cause);
  }
}

/** With no source, it opens a session. */
export function startOf(source: string | null, options: RunOptions): Start {
  const { quotas, policy, pauseAfterFuel } = options;
  if (pauseAfterFuel !== undefined && !options.onPause) {
    throw argumentError("pauseAfterFuel", "it needs onPause");
  }
  return create(StartSchema, {
    program: source === null ? undefined : programOf(source, options),
    session: source === null,
    function: options.function,
    argsJson: argsJsonOf(options.args),
    hostFunctions: hostFunctionsOf(options.tools),
    quotas: quotas && messageFrom(QuotasSchema, "quotas", quotas),
    policy: policy && policyOf(policy),
    journal: options.durable ?? options.language !== "safescript",
    refuseWarnings: options.strict,
    pauseAfterFuel: pauseAfterFuel === undefined ? undefined : BigInt(pauseAfterFuel),
    traceparent: options.traceparent,
  });
}

export function compileRequestOf(source: string, options: CompileOptions): executor.CompileRequest {
  return create(executor.CompileRequestSchema, {
    program: programOf(source, options),
    function: options.function,
    hostFunctions: hostFunctionsOf(options.tools),
    policy: options.policy && policyOf(options.policy),
    renderings: options.renderings?.map((name) =>
      enumValue<executor.Rendering>(executor.Rendering, name),
    ),
    allFunctions: options.allFunctions,
  });
}
