// A run that is driven by commands.

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { ActiveRun } from "./active-run.js";
import { errorOf } from "./errors.js";
import type { Reply } from "./generated/sandglass/v1/execution_pb.js";
import type { ServerFrame } from "./generated/sandglass/v1/executor_pb.js";
import type { Failure } from "./generated/sandglass/v1/program_pb.js";
import * as session from "./generated/sandglass/v1/session_pb.js";

export type CommandKind = MessageInitShape<typeof session.CommandSchema>["kind"];
export type CommandAnswer = session.CommandResult["kind"];

interface PendingCommand {
  command: session.Command;
  resolve(answer: CommandAnswer): void;
  reject(error: unknown): void;
}

export class SessionRun extends ActiveRun {
  /** How many calls the tools have answered. */
  answers = 0;
  readonly #commands: PendingCommand[] = [];
  #lastCommandId = 0n;
  #breakpoints: session.Command | undefined;
  #wake: (() => void)[] = [];
  #endedBy: unknown;

  override begin(): this {
    this.result.catch((error: unknown) => {
      this.#endedBy = error;
      this.#failCommands(error);
      this.#wakeAll();
    });
    return super.begin();
  }

  /** Rejects if the session has ended. A refusal is an answer. */
  command(kind: CommandKind): Promise<CommandAnswer> {
    return new Promise((resolve, reject) => {
      if (this.#endedBy) return reject(this.#endedBy);
      const command = create(session.CommandSchema, { commandId: ++this.#lastCommandId, kind });
      if (kind?.case === "setBreakpoints") this.#breakpoints = { ...command, commandId: 0n };
      this.send({ case: "command", value: command });
      this.#commands.push({ command, resolve, reject });
    });
  }

  /** Waits until a tool answers, the session ends or the time is up. */
  async nextAnswer(timeoutMs: number | undefined): Promise<void> {
    if (this.#endedBy) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake.push(resolve);
      if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
    });
    clearTimeout(timer);
  }

  override onFrame(kind: ServerFrame["kind"]): void {
    super.onFrame(kind);
    const pending = this.#commands[0];
    if (kind.case !== "commandResult" || kind.value.commandId !== pending?.command.commandId)
      return;
    this.#commands.shift();
    const sent = pending.command.kind;
    if (sent.case === "answer" && kind.value.kind.case !== "failure" && this.record.start.journal) {
      this.record.snapshot.replies.push(sent.value);
    }
    pending.resolve(kind.value.kind);
  }

  protected override attempt(): void {
    super.attempt();
    if (this.#breakpoints) this.send({ case: "command", value: this.#breakpoints });
    for (const { command } of this.#commands) this.send({ case: "command", value: command });
  }

  protected override resume(reason: Failure): void {
    // Whether they were carried out is unknown, so they cannot be sent again.
    this.#failCommands(errorOf(reason));
    super.resume(reason);
  }

  protected override onAnswer(reply: Reply): void {
    super.onAnswer(reply);
    this.answers++;
    this.#wakeAll();
  }

  #failCommands(error: unknown): void {
    for (const pending of this.#commands.splice(0)) pending.reject(error);
  }

  #wakeAll(): void {
    for (const wake of this.#wake.splice(0)) wake();
  }
}
