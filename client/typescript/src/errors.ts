// The errors that the client throws: one class for each thing that a caller might do about it.

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { CallRecord } from "./call-history.js";
import type { CallRecord as CallPreview } from "./generated/sandglass/v1/execution_pb.js";
import { type Failure, FailureSchema } from "./generated/sandglass/v1/program_pb.js";
import type { LogLine, Usage } from "./results.js";

/** What a run had done by the time that it failed. */
export interface Aftermath {
  logs: LogLine[];
  usage?: Usage;
  callPreviews: CallPreview[];
  calls(): CallRecord[];
  snapshot(): Uint8Array | undefined;
}

function headline({ code, location, message }: Failure): string {
  if (!location) return `${code}: ${message}`;
  const file = location.file && `${location.file}:`;
  return `${code} ${file}${location.line}:${location.column}: ${message}`;
}

export class SandglassError extends Error {
  /** One of the protocol's failure codes, or `approval`. */
  readonly code: string;
  // Private, so that logging an error prints no argument, reply or snapshot.
  readonly #failure: Failure;
  readonly #aftermath: Aftermath | undefined;

  constructor(failure: Failure, aftermath?: Aftermath) {
    super(headline(failure));
    this.name = new.target.name;
    this.code = failure.code;
    this.#failure = failure;
    this.#aftermath = aftermath;
  }

  /** The message, place, line of source and call stack, and whether to retry. */
  get failure(): Failure {
    return this.#failure;
  }

  get logs(): LogLine[] {
    return this.#aftermath?.logs ?? [];
  }

  /** Absent if the run ended without word from the server. */
  get usage(): Usage | undefined {
    return this.#aftermath?.usage;
  }

  /** The calls that tools were given, in full. Pass them as `reuse` to a corrected program. */
  get calls(): CallRecord[] {
    return this.#aftermath?.calls() ?? [];
  }

  /** The server's list of the run's calls, cut short and with secrets redacted. */
  get callPreviews(): CallPreview[] {
    return this.#aftermath?.callPreviews ?? [];
  }

  /** For `resume`, if the run was durable. It holds all that the program saw. */
  get snapshot(): Uint8Array | undefined {
    return this.#aftermath?.snapshot();
  }
}

/** The program is at fault: `syntax`, `unsupported`, `check`, `import` or `runtime`. */
export class ProgramError extends SandglassError {}

/** A policy refused the program, or the server refused the credentials: `policy`. */
export class PolicyError extends SandglassError {}

/** `fuel`, `memory`, `deadline` or `limit`. */
export class QuotaError extends SandglassError {}

/** `unavailable` or `overloaded`, after the client's own retries. */
export class UnavailableError extends SandglassError {}

/** A tool throws this, before it acts, to put the run aside until somebody has decided. */
export class NeedsApproval extends Error {
  override name = "NeedsApproval";
}

/**
 * A tool throws this if it cannot tell whether it has acted. The program gets the error, and a
 * rerun's same call is `repeated`.
 */
export class OutcomeUnknown extends Error {
  override name = "OutcomeUnknown";
}

/** A call whose tool threw `NeedsApproval`. */
export interface PendingCall {
  name: string;
  args: unknown[];
  idempotencyKey: string;
  reason: string;
}

/** The run was put aside. Store `snapshot`, and `resume` it with a decision on each pending call. */
export class ApprovalRequired extends SandglassError {
  readonly #pending: PendingCall[];

  constructor(pending: PendingCall[], aftermath: Aftermath) {
    const names = new Set(pending.map((call) => call.name));
    super(failureOf("approval", `${[...names].join(", ")} needs approval`), aftermath);
    this.#pending = pending;
  }

  get pending(): PendingCall[] {
    return this.#pending;
  }

  override get snapshot(): Uint8Array {
    return super.snapshot as Uint8Array;
  }
}

const CLASSES: [typeof SandglassError, string[]][] = [
  [ProgramError, ["syntax", "unsupported", "check", "import", "runtime"]],
  [PolicyError, ["policy"]],
  [QuotaError, ["fuel", "memory", "deadline", "limit"]],
  [UnavailableError, ["unavailable", "overloaded"]],
];

export function failureOf(code: string, message: string): Failure {
  return create(FailureSchema, { code, message });
}

export function errorOf(
  failure: MessageInitShape<typeof FailureSchema>,
  aftermath?: Aftermath,
): SandglassError {
  const whole = create(FailureSchema, failure);
  const Class = CLASSES.find(([, codes]) => codes.includes(whole.code))?.[0] ?? SandglassError;
  return new Class(whole, aftermath);
}

/** The words of anything that was thrown, without its stack. */
export function messageOf(thrown: unknown): string {
  if (typeof thrown !== "object" || thrown === null) return String(thrown);
  const { message, name } = thrown as Partial<Error>;
  return String(message || name || "an object with no message was thrown");
}
