// What a session's methods return.

import { errorOf, type SandglassError } from "./errors.js";
import type { Call } from "./generated/sandglass/v1/execution_pb.js";
import * as session from "./generated/sandglass/v1/session_pb.js";
import { readJson } from "./json.js";
import { type Usage, usageOf } from "./results.js";

export type SessionStatus = "done" | "running" | "ffi" | "error";

/** Stands for a value that is not plain data, such as a function or a `Map`. */
export class OpaqueValue {
  constructor(
    readonly type: string,
    readonly text: string,
  ) {}
}

export interface ParseResult {
  instructions: number;
  startIndex: number;
  /** The chunk's number, for breakpoints and ranges. */
  chunk: number;
  complete: boolean;
  /** Why the chunk did not compile, in which case nothing has changed. */
  error: SandglassError | null;
}

export interface FfiRequest {
  callId: number;
  namespace: string;
  method: string;
  args: unknown[];
  /** It was open in the snapshot that the session continues from: it may have taken effect. */
  repeated: boolean;
}

export interface SessionRunResult {
  status: SessionStatus;
  instruction: number;
  fuelRemaining: number;
  /** If it is `running`: why it stopped. */
  pause?: "fuel" | "breakpoint" | "step" | "timer";
  /** The time until the next timer is due, if the session waits for one. */
  wakeAfterMs?: number;
  request?: FfiRequest;
  error?: SandglassError;
  /** If it is `done`: the last chunk's value, as a REPL shows it. */
  valueText?: string;
}

export interface SessionState {
  status: SessionStatus;
  instruction: number;
  instructionCount: number;
  scope: Record<string, unknown>;
  /** The intermediate values of an unfinished statement. */
  pending: { type: string; value: unknown }[];
  callStackDepth: number;
  /** Innermost first. */
  frames: { function: string; chunk: number; line: number; locals: Record<string, unknown> }[];
  /** Every call that is unanswered. */
  requests: FfiRequest[];
  usage: Usage;
}

export interface Instruction {
  opcode: string;
  operands: string[];
  operand1?: string;
  operand2?: string;
  text: string;
  chunk: number;
  line: number;
  /** In bytes of the chunk's UTF-8. */
  sourceStart: number;
  sourceEnd: number;
  /** `setInstruction` accepts it. */
  isJumpTarget: boolean;
}

export function valueOf(value: session.InspectedValue | undefined): unknown {
  if (!value || value.type === "undefined" || value.type === "uninitialized") return undefined;
  if (value.type === "bigint" && value.json) return BigInt(value.json);
  if (value.type === "number") return Number(value.text);
  return value.json ? readJson(value.json) : new OpaqueValue(value.type, value.text);
}

function scopeOf(variables: session.Variable[]): Record<string, unknown> {
  return Object.fromEntries(variables.map(({ name, value }) => [name, valueOf(value)]));
}

function statusOf(status: session.SessionStatus): SessionStatus {
  return session.SessionStatus[status].toLowerCase() as SessionStatus;
}

function requestOf({ callId, name, argsJson, repeated }: Call): FfiRequest {
  const dot = name.lastIndexOf(".");
  return {
    callId: Number(callId),
    namespace: name.slice(0, Math.max(dot, 0)),
    method: name.slice(dot + 1),
    args: readJson(argsJson) as unknown[],
    repeated,
  };
}

export function runResultOf(run: session.RunResult): SessionRunResult {
  const pause = session.PauseReason[run.pause].toLowerCase() as SessionRunResult["pause"];
  return {
    status: statusOf(run.status),
    instruction: run.instruction,
    fuelRemaining: Number(run.fuelRemaining),
    ...(run.pause !== session.PauseReason.UNSPECIFIED && { pause }),
    ...(run.wakeAfterMs !== undefined && { wakeAfterMs: Number(run.wakeAfterMs) }),
    ...(run.request && { request: requestOf(run.request) }),
    ...(run.error && { error: errorOf(run.error) }),
    ...(run.valueText && { valueText: run.valueText }),
  };
}

export function stateOf(state: session.SessionState): SessionState {
  return {
    status: statusOf(state.status),
    instruction: state.instruction,
    instructionCount: state.instructionCount,
    scope: scopeOf(state.scope),
    pending: state.pending.map((value) => ({ type: value.type, value: valueOf(value) })),
    callStackDepth: state.callStackDepth,
    frames: state.frames.map((frame) => ({
      function: frame.function,
      chunk: frame.chunk,
      line: frame.location?.line ?? 0,
      locals: scopeOf(frame.locals),
    })),
    requests: state.requests.map(requestOf),
    usage: usageOf(state.usage),
  };
}

export function instructionOf(instruction: session.Instruction): Instruction {
  const { opcode, operands, text, line, source, isJumpTarget } = instruction;
  const [operand1, operand2] = operands;
  const { chunk = 0, start: sourceStart = 0, end: sourceEnd = 0 } = source ?? {};
  return {
    opcode,
    operands,
    operand1,
    operand2,
    text,
    chunk,
    line,
    sourceStart,
    sourceEnd,
    isJumpTarget,
  };
}
