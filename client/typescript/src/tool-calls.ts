// Hands a run's calls to its tools, each once.

import { create } from "@bufbuild/protobuf";
import type { CallHistory, CallRecord } from "./call-history.js";
import { messageOf, NeedsApproval, OutcomeUnknown, type PendingCall } from "./errors.js";
import { type Call, type Reply, ReplySchema } from "./generated/sandglass/v1/execution_pb.js";
import { readJson, writeJson } from "./json.js";

export interface ToolCall {
  readonly name: string;
  /** Unique across runs, and the same after a resume. */
  readonly idempotencyKey: string;
  /** A tool has had this call, under this key, and gave no answer: it may have taken effect. */
  readonly repeated: boolean;
  /** The run was resumed with this call approved. */
  readonly approved: boolean;
  /** Aborted if the run ends before the tool does. */
  readonly signal: AbortSignal;
}

// A program may pass anything, and a tool declares what it expects.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Unchecked = any;

/** Gets the program's arguments. The program sees a promise. */
export type ToolFunction = (...args: Unchecked[]) => unknown;

export interface ToolWithCall {
  handler(call: ToolCall, ...args: Unchecked[]): unknown;
  /** The program gets the value itself rather than a promise, and does nothing meanwhile. */
  blocking?: boolean;
}

/** By the names that programs use, such as `Tools.search`. */
export type Tools = Record<string, ToolFunction | ToolWithCall>;

class RunningCall implements ToolCall {
  // Made on first use: it costs more than the rest of a call.
  #controller: AbortController | undefined;

  constructor(
    readonly name: string,
    readonly idempotencyKey: string,
    readonly repeated: boolean,
    readonly approved: boolean,
  ) {}

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  cancel(): void {
    (this.#controller ??= new AbortController()).abort(new Error("the run has ended"));
  }
}

export interface CallEvents {
  /** May come after `cancel`, from a tool that went on to the end. */
  answered(reply: Reply): void;
  /** A call needs approval, and no tool is at work any more. */
  suspended(): void;
}

// Calls that a tool is still working on, by idempotency key. A tool can outlast its run, and a
// corrected program then waits for it rather than calling it a second time.
const UNFINISHED = new Map<string, Promise<CallRecord>>();

export function replyOf(callId: bigint, answer: Pick<CallRecord, "valueJson" | "error">): Reply {
  const reply = create(ReplySchema, { callId });
  if (answer.error !== undefined) reply.outcome = { case: "error", value: answer.error };
  else if (answer.valueJson) reply.outcome = { case: "valueJson", value: answer.valueJson };
  return reply;
}

/** The call did not reach its tool. */
class Refused extends Error {}

/** An attempt that was stopped before it began says nothing about the one before it. */
function leavesOutcomeUnknown(call: ToolCall, thrown: unknown): boolean {
  const neverBegan = thrown instanceof NeedsApproval || thrown instanceof Refused;
  return thrown instanceof OutcomeUnknown || (call.repeated && neverBegan);
}

export class ToolCalls {
  readonly tools: Tools;
  readonly pending: PendingCall[] = [];
  readonly #running = new Set<RunningCall>();
  #cancelled = false;

  constructor(
    private readonly history: CallHistory,
    options: { tools?: Tools; decisions?: Record<string, boolean> },
    private readonly durable: boolean,
    private readonly events: CallEvents,
    private readonly decisions = options.decisions ?? {},
  ) {
    this.tools = { ...options.tools };
  }

  has(name: string): boolean {
    return Object.hasOwn(this.tools, name);
  }

  start(call: Call): void {
    // While the run is being put aside, new calls are left for its resume.
    if (this.pending.length > 0) return;
    const { name, argsJson } = call;
    const callId = Number(call.callId);
    const previous = this.history.takePrevious(callId, name, argsJson);
    const idempotencyKey = previous?.idempotencyKey ?? `${this.history.runId}-${callId}`;
    const record: CallRecord = { callId, name, argsJson, idempotencyKey, outcome: "unanswered" };
    this.history.add(record);

    const approved = this.decisions[idempotencyKey] === true;
    const running = new RunningCall(name, idempotencyKey, previous !== undefined, approved);
    this.#running.add(running);
    const work = this.#carryOut(running, record, previous).then(() => {
      if (UNFINISHED.get(idempotencyKey) === work) UNFINISHED.delete(idempotencyKey);
      this.#running.delete(running);
      const hasReply = record.outcome !== "unanswered" || record.error !== undefined;
      if (hasReply) this.events.answered(replyOf(call.callId, record));
      if (this.pending.length > 0 && this.#running.size === 0) this.events.suspended();
      return record;
    });
    UNFINISHED.set(idempotencyKey, work);
  }

  cancel(): void {
    this.#cancelled = true;
    for (const running of this.#running) running.cancel();
  }

  async #carryOut(call: RunningCall, record: CallRecord, previous?: CallRecord): Promise<void> {
    if (previous?.outcome === "unanswered") {
      previous = (await UNFINISHED.get(call.idempotencyKey)) ?? previous;
    }
    if (previous?.outcome === "returned") {
      Object.assign(record, previous, { callId: record.callId });
      return;
    }
    if (this.#cancelled) return;

    let value: unknown;
    try {
      value = await this.#invoke(call, record.argsJson);
    } catch (thrown) {
      return this.#recordThrow(call, record, thrown);
    }
    record.outcome = "returned";
    try {
      if (value !== undefined) record.valueJson = writeJson(value);
    } catch (thrown) {
      record.error = `${call.name} ran, but its result cannot be sent: ${messageOf(thrown)}`;
    }
  }

  #invoke(call: RunningCall, argsJson: string): unknown {
    const tool = this.has(call.name) ? this.tools[call.name] : undefined;
    if (!tool) throw new Refused(`no tool answers ${call.name}`);
    if (this.decisions[call.idempotencyKey] === false) {
      throw new Refused(`${call.name} was not approved`);
    }
    const args = readJson(argsJson) as unknown[];
    return typeof tool === "function" ? tool(...args) : tool.handler(call, ...args);
  }

  #recordThrow(call: ToolCall, record: CallRecord, thrown: unknown): void {
    const { name, argsJson, idempotencyKey } = record;
    const needsApproval = thrown instanceof NeedsApproval;
    if (needsApproval && this.durable) {
      const args = readJson(argsJson) as unknown[];
      this.pending.push({ name, args, idempotencyKey, reason: thrown.message });
      if (!call.repeated) this.history.remove(record);
    } else if (!this.#cancelled) {
      // A tool that was cancelled may have been halfway, so its outcome stays unknown.
      if (!leavesOutcomeUnknown(call, thrown)) record.outcome = "threw";
      record.error = needsApproval
        ? `${name} needs approval, which only a durable run can wait for`
        : messageOf(thrown);
    }
  }
}
