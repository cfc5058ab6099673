// The calls that a run has handed to tools, and those of earlier runs that it may take over.

import { readJson, writeJson } from "./json.js";

/** A call in full. It is plain JSON, so it can be stored. */
export interface CallRecord {
  /** 0 for a call of an earlier run that this one did not make. */
  callId: number;
  name: string;
  argsJson: string;
  idempotencyKey: string;
  /** A call that is `unanswered` may have taken effect. */
  outcome: "returned" | "threw" | "unanswered";
  /** Absent for `undefined`. */
  valueJson?: string;
  /** What the tool threw, or why the value that it returned could not be sent. */
  error?: string;
}

function identityOf(name: string, argsJson: string): string {
  return `${name} ${writeJson(readJson(argsJson), { sortKeys: true })}`;
}

export class CallHistory {
  readonly #own = new Map<number, CallRecord>();
  readonly #earlier = new Map<string, CallRecord[]>();

  constructor(
    readonly runId: string,
    own: readonly CallRecord[],
    earlier: readonly CallRecord[],
  ) {
    for (const record of own) this.add(record);
    // A call that threw is left out: were it counted, a write that succeeded on its second try
    // would be made again in place of the first.
    for (const outcome of ["returned", "unanswered"]) {
      for (const record of earlier.filter((candidate) => candidate.outcome === outcome)) {
        const identity = identityOf(record.name, record.argsJson);
        const occurrences = this.#earlier.get(identity) ?? [];
        occurrences.push(record);
        this.#earlier.set(identity, occurrences);
      }
    }
  }

  /** The record of this call from before a resume, or else the next earlier call that is the same. */
  takePrevious(callId: number, name: string, argsJson: string): CallRecord | undefined {
    if (this.#own.has(callId) || this.#earlier.size === 0) return this.#own.get(callId);
    return this.#earlier.get(identityOf(name, argsJson))?.shift();
  }

  add(record: CallRecord): void {
    this.#own.set(record.callId, record);
  }

  remove(record: CallRecord): void {
    this.#own.delete(record.callId);
  }

  /** The earlier calls that were not taken come last, so that a third attempt still has them. */
  list(): CallRecord[] {
    const left = [...this.#earlier.values()].flat();
    return [...this.#own.values(), ...left.map((record) => ({ ...record, callId: 0 }))];
  }
}
