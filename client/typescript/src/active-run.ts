// One run or session, from its first frame to its end, through however many streams that takes.

import { create } from "@bufbuild/protobuf";
import { CLOSED, TOO_LARGE } from "./connection.js";
import { type Aftermath, ApprovalRequired, errorOf, failureOf, messageOf } from "./errors.js";
import type * as execution from "./generated/sandglass/v1/execution_pb.js";
import type { ServerFrame } from "./generated/sandglass/v1/executor_pb.js";
import { type Failure, ProgramSchema } from "./generated/sandglass/v1/program_pb.js";
import { readJson } from "./json.js";
import type { FrameKind, Passenger, PooledStream } from "./pooled-stream.js";
import type { ResumeOptions } from "./requests.js";
import { type LogLine, logLineOf, type RunResult, usageOf } from "./results.js";
import { type RunRecord, seal } from "./snapshot.js";
import type { StreamPool } from "./stream-pool.js";
import { ToolCalls } from "./tool-calls.js";

const FIRST_RETRY_MS = 20;
const LONGEST_RETRY_MS = 1000;
const CANCELLED = failureOf("cancelled", "the caller cancelled the run");

interface CallState {
  /** The server that now has the run waits for this call's reply. */
  awaited: boolean;
  reply?: execution.Reply;
}

export class ActiveRun implements Passenger {
  readonly result: Promise<RunResult>;
  readonly toolCalls: ToolCalls;
  #settle!: { resolve(result: RunResult): void; reject(error: Error): void };
  #seat: { stream: PooledStream; executionId: bigint } | undefined;
  readonly #calls = new Map<bigint, CallState>();
  readonly #logs: LogLine[] = [];
  #programKey = "";
  #sentById = false;
  #mustSendSource = false;
  #retries = 0;
  #retryTimer: NodeJS.Timeout | undefined;
  #losses = 0;
  #resumes = 0;
  #ended = false;
  readonly #cancel = (): void => this.fail(CANCELLED);

  constructor(
    private readonly pool: StreamPool,
    readonly record: RunRecord,
    private readonly options: ResumeOptions,
  ) {
    this.result = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
    this.toolCalls = new ToolCalls(record.history, options, record.start.journal, {
      answered: (reply) => this.onAnswer(reply),
      suspended: this.#cancel,
    });
  }

  begin(): this {
    this.pool.runs.add(this);
    this.options.signal?.addEventListener("abort", this.#cancel);
    if (this.pool.closed) this.fail(CLOSED);
    else if (this.options.signal?.aborted) this.#cancel();
    else this.attempt();
    return this;
  }

  /** Ends the run from this side. `report` is the server's last frame, if it sent one. */
  fail(failure: Failure, report?: execution.Failed): void {
    this.send({ case: "cancel", value: {} });
    if (!this.#end()) return;
    const { record, toolCalls } = this;
    const aftermath: Aftermath = {
      logs: this.#logs,
      usage: report && usageOf(report.usage),
      callPreviews: report?.calls ?? [],
      calls: () => record.history.list(),
      snapshot: () => (record.start.journal ? seal(record) : undefined),
    };
    this.#settle.reject(
      toolCalls.pending.length > 0
        ? new ApprovalRequired(toolCalls.pending, aftermath)
        : errorOf(failure, aftermath),
    );
  }

  onFrame(kind: ServerFrame["kind"]): void {
    if (kind.case !== "failed") this.#retries = 0;
    switch (kind.case) {
      case "call":
        return this.#onCall(kind.value);
      case "log":
        return this.#onLog(logLineOf(kind.value));
      case "journal":
        for (const entry of kind.value.entries) this.record.snapshot.journal.push(entry);
        for (const reply of kind.value.replies) this.record.snapshot.replies.push(reply);
        return;
      case "paused":
        return void this.#onPause(kind.value.usage);
      case "done":
        return this.#onDone(kind.value);
      case "failed":
        return this.#onFailed(kind.value);
      case "draining":
        return this.resume(failureOf("unavailable", "the server is shutting down"));
    }
  }

  onStreamEnd(reason: Failure, reached: boolean): void {
    this.#leaveStream();
    if (reason.code !== "unavailable") return this.fail(reason);
    if (!reached || reason.retryable) return this.#retry(reason);
    const mayResume = this.record.start.journal && ++this.#losses <= this.pool.options.maxResumes;
    return mayResume ? this.resume(reason) : this.fail(reason);
  }

  protected attempt(): void {
    const stream = this.pool.pickStream();
    this.#seat = { stream, executionId: stream.join(this) };
    this.send(this.#openingFrame());
  }

  protected resume(reason: Failure): void {
    this.#leaveStream();
    if (this.toolCalls.pending.length > 0) return this.fail(reason);
    this.#resumes++;
    this.attempt();
  }

  protected send(kind: FrameKind): void {
    if (this.#seat?.stream.send(this.#seat.executionId, kind) === false) this.fail(TOO_LARGE);
  }

  protected onAnswer(reply: execution.Reply): void {
    if (this.record.start.journal) this.record.snapshot.replies.push(reply);
    const call = this.#calls.get(reply.callId) as CallState;
    call.reply = reply;
    this.#sendReplyIfAwaited(call);
  }

  #openingFrame(): FrameKind {
    const { snapshot, start } = this.record;
    if (snapshot.journal.length > 0) return { case: "resume", value: snapshot };
    if (!start.program) return { case: "start", value: start };

    const { language, typescript, modules, customOps, source } = start.program;
    const ops = customOps.map((op) => Object.entries(op).join());
    this.#programKey = JSON.stringify([language, typescript, modules, ops, source]);
    const id = this.#mustSendSource ? undefined : this.pool.findProgramId(this.#programKey);
    this.#sentById = id !== undefined;
    return {
      case: "start",
      value: id ? { ...start, program: create(ProgramSchema, { id }) } : start,
    };
  }

  #onCall(call: execution.Call): void {
    const known = this.#calls.get(call.callId);
    if (known) {
      known.awaited = true;
      return this.#sendReplyIfAwaited(known);
    }
    // A session's driver answers the calls that no tool is named for.
    if (this.record.start.session && !this.toolCalls.has(call.name)) return;
    this.#calls.set(call.callId, { awaited: true });
    this.toolCalls.start(call);
  }

  // After a resume, a reply waits until the replay has come to its call.
  #sendReplyIfAwaited(call: CallState): void {
    if (!call.awaited || !call.reply) return;
    call.awaited = false;
    this.send({ case: "reply", value: call.reply });
  }

  #onLog(line: LogLine): void {
    this.#logs.push(line);
    try {
      this.options.onLog?.(line);
    } catch (thrown) {
      this.fail(failureOf("cancelled", `onLog threw: ${messageOf(thrown)}`));
    }
  }

  async #onPause(usage: execution.Usage | undefined): Promise<void> {
    const seat = this.#seat;
    try {
      const fuel = await this.options.onPause?.(usageOf(usage));
      if (!fuel || fuel < 0) this.#cancel();
      else if (seat === this.#seat) this.send({ case: "moreFuel", value: BigInt(fuel) });
    } catch (thrown) {
      this.fail(failureOf("cancelled", `onPause threw: ${messageOf(thrown)}`));
    }
  }

  #onDone({ resultJson: json, usage, programId }: execution.Done): void {
    this.#rememberProgramId(programId);
    this.#end();
    try {
      const value = readJson(json);
      const resumes = this.#resumes;
      this.#settle.resolve({ value, json, logs: this.#logs, usage: usageOf(usage), resumes });
    } catch (thrown) {
      const message = `the result cannot be read: ${messageOf(thrown)}`;
      this.#settle.reject(errorOf({ code: "limit", message }));
    }
  }

  #onFailed(report: execution.Failed): void {
    const failure = report.failure ?? failureOf("internal", "the server gave no reason");
    this.#rememberProgramId(report.programId);
    this.#leaveStream();
    if (failure.code === "unknown_program" && this.#sentById) {
      this.#mustSendSource = true;
      return this.attempt();
    }
    const wanted = this.pool.options.retryOverloaded || failure.code !== "overloaded";
    return failure.retryable && wanted ? this.#retry(failure) : this.fail(failure, report);
  }

  #retry(refusal: Failure): void {
    if (this.#retries >= this.pool.maxRetries) return this.fail(refusal);
    const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** this.#retries++, LONGEST_RETRY_MS);
    this.#retryTimer = setTimeout(() => this.attempt(), Math.max(backoffMs, refusal.retryAfterMs));
  }

  #rememberProgramId(id: string): void {
    if (id && this.#programKey) this.pool.rememberProgramId(this.#programKey, id);
  }

  #leaveStream(): void {
    this.#seat?.stream.leave(this.#seat.executionId);
    this.#seat = undefined;
    for (const call of this.#calls.values()) call.awaited = false;
  }

  /** False if it had ended already. */
  #end(): boolean {
    if (this.#ended) return false;
    this.#ended = true;
    this.#leaveStream();
    clearTimeout(this.#retryTimer);
    this.pool.runs.delete(this);
    this.options.signal?.removeEventListener("abort", this.#cancel);
    this.toolCalls.cancel();
    return true;
  }
}
