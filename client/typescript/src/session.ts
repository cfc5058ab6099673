// A SandScript session: code is added a chunk at a time, and can be paused, inspected and steered.

import { errorOf, failureOf, messageOf, QuotaError } from "./errors.js";
import * as wire from "./generated/sandglass/v1/session_pb.js";
import { writeJson } from "./json.js";
import { checkedSource, type RunOptions } from "./requests.js";
import * as results from "./session-results.js";
import type { CommandAnswer, CommandKind, SessionRun } from "./session-run.js";
import { seal } from "./snapshot.js";
import { replyOf, type ToolFunction } from "./tool-calls.js";

/** A function answers inside `run`. For `null`, `run` stops with the status `ffi`. */
export type FfiBinding = ToolFunction | null | { [name: string]: FfiBinding };

export interface SessionOptions extends Pick<
  RunOptions,
  "args" | "onLog" | "policy" | "quotas" | "signal" | "tools" | "traceparent"
> {
  /** The same as `quotas.memoryBytes`. */
  memorySize?: number;
  /** Functions that block the program, by namespace. Those in `tools` return promises. */
  ffi?: Record<string, FfiBinding>;
  /** Keep a journal, so that the session survives its server and has a `snapshot`. */
  durable?: boolean;
  /** Continues the session that gave this. Its quotas and policy stay as they were. */
  snapshot?: Uint8Array;
  /** By idempotency key, for a snapshot that waits for approvals. */
  decisions?: Record<string, boolean>;
}

const STEP_MODES = { into: wire.StepMode.INTO, over: wire.StepMode.OVER, out: wire.StepMode.OUT };

function* functionsIn(name: string, binding: FfiBinding): Generator<[string, ToolFunction | null]> {
  if (binding === null || typeof binding === "function") return yield [name, binding];
  for (const [member, inner] of Object.entries(binding)) {
    yield* functionsIn(`${name}.${member}`, inner);
  }
}

/** Methods take effect in the order in which they are called, whether or not each is awaited. */
export class Session implements AsyncDisposable {
  #lastStep: Promise<unknown> = Promise.resolve();
  #requestId = 0;

  /** Use `createSession`. */
  constructor(
    private readonly active: SessionRun,
    private readonly onClose?: () => Promise<void>,
  ) {}

  /** Appends a chunk of code. */
  parse(source: string): Promise<results.ParseResult> {
    return this.#inTurn(async () => {
      const answer = await this.active.command({ case: "parse", value: checkedSource(source) });
      const error = answer.case === "failure" ? errorOf(answer.value) : null;
      const parsed = answer.case === "parse" ? answer.value : undefined;
      const { instructions = 0, startIndex = 0, chunk = 0 } = parsed ?? {};
      return { instructions, startIndex, chunk, complete: !error, error };
    });
  }

  /** Runs until the fuel is used, which only pauses, or there is another reason to stop. */
  run(fuel?: number, step?: keyof typeof STEP_MODES): Promise<results.SessionRunResult> {
    const limit = fuel === undefined || fuel === Infinity ? undefined : Math.floor(fuel);
    return this.#inTurn(async () => {
      try {
        const result = results.runResultOf(await this.#runWithTools(limit, step));
        this.#requestId = result.request?.callId ?? 0;
        return result;
      } catch (error) {
        if (!(error instanceof QuotaError)) throw error;
        return { status: "error", instruction: 0, fuelRemaining: 0, error };
      }
    });
  }

  /** A global variable: `undefined` if there is none, and an `OpaqueValue` if it is not data. */
  async get(name: string): Promise<unknown> {
    return results.valueOf(
      await this.#ask<wire.InspectedValue | undefined>({ case: "get", value: name }),
    );
  }

  async state(): Promise<results.SessionState> {
    return results.stateOf(await this.#ask({ case: "state", value: {} }));
  }

  /** Forgets variables, calls and timers, but keeps the code. */
  reset(): Promise<void> {
    return this.#ask({ case: "reset", value: {} });
  }

  /** Forgets the code too. */
  resetCode(): Promise<void> {
    return this.#ask({ case: "resetCode", value: {} });
  }

  async gc(): Promise<{ bytesBefore: number; bytesAfter: number }> {
    const stats = await this.#ask<wire.GcStats>({ case: "gc", value: {} });
    return { bytesBefore: Number(stats.bytesBefore), bytesAfter: Number(stats.bytesAfter) };
  }

  bindFFI(name: string, implementation: FfiBinding = null): Promise<void> {
    return this.#inTurn(async () => {
      const { tools } = this.active.toolCalls;
      for (const [path, tool] of functionsIn(name, implementation)) {
        await this.#send({ case: "bind", value: { name: path } });
        if (tool) tools[path] = tool;
        else Reflect.deleteProperty(tools, path);
      }
    });
  }

  /** Answers the request that `run` last stopped at, or else the one with this id. */
  resumeWithFFIResult(value: unknown, callId?: number): Promise<void> {
    return this.#answer({ valueJson: writeJson(value) }, callId);
  }

  resumeWithFFIError(error: unknown, callId?: number): Promise<void> {
    return this.#answer({ error: messageOf(error) }, callId);
  }

  async instruction(index: number): Promise<results.Instruction | undefined> {
    const range = { start: index, count: 1 };
    const found = await this.#ask<wire.Instructions>({ case: "instructions", value: range });
    return found.instructions.map(results.instructionOf)[0];
  }

  /** The indexes of the instructions that come from these bytes of a chunk. */
  async instructionsForRange(start: number, end: number, chunk = 0): Promise<number[]> {
    const value = { start, end, chunk };
    const found = await this.#ask<wire.Instructions>({ case: "instructionsForRange", value });
    return found.instructions.map((instruction) => instruction.index);
  }

  /** Continues from an instruction that begins a statement of top-level code. */
  setInstruction(index: number): Promise<void> {
    return this.#ask({ case: "setInstruction", value: index });
  }

  setBreakpoints(breakpoints: { chunk?: number; line: number }[]): Promise<void> {
    return this.#ask({ case: "setBreakpoints", value: { breakpoints } });
  }

  /** For `createSession`. It holds all that the program saw. */
  snapshot(): Promise<Uint8Array> {
    return this.#inTurn(async () => {
      if (this.active.record.start.journal) return seal(this.active.record);
      throw errorOf({ code: "argument", message: "only a durable session has a snapshot" });
    });
  }

  async close(): Promise<void> {
    this.active.fail(failureOf("cancelled", "the session was closed"));
    await this.onClose?.();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #runWithTools(limit?: number, stepName?: keyof typeof STEP_MODES): Promise<wire.RunResult> {
    const step = stepName && STEP_MODES[stepName];
    let fuel = limit === undefined ? undefined : BigInt(limit);
    for (;;) {
      const { answers } = this.active;
      const run = await this.#send<wire.RunResult>({ case: "run", value: { fuel, step } });
      if (!run.request || !this.active.toolCalls.has(run.request.name)) return run;
      if (fuel !== undefined) fuel = run.fuelRemaining;
      if (answers !== this.active.answers) continue;
      await this.active.nextAnswer(
        run.wakeAfterMs === undefined ? undefined : Number(run.wakeAfterMs),
      );
    }
  }

  #answer(answer: { valueJson?: string; error?: string }, callId?: number): Promise<void> {
    return this.#inTurn(() =>
      this.#send({ case: "answer", value: replyOf(BigInt(callId ?? this.#requestId), answer) }),
    );
  }

  #ask<Answer>(kind: CommandKind): Promise<Answer> {
    return this.#inTurn(() => this.#send(kind));
  }

  /** The protocol fixes which kind of answer each command has. */
  async #send<Answer>(kind: CommandKind): Promise<Answer> {
    const answer: CommandAnswer = await this.active.command(kind);
    if (answer.case === "failure") throw errorOf(answer.value);
    return answer.value as Answer;
  }

  #inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.#lastStep.then(step, step);
    this.#lastStep = result;
    return result;
  }
}
