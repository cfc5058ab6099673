// Snapshots as they are stored: docs/snapshots.md has the format.

import { createHash, randomUUID } from "node:crypto";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { CallHistory, type CallRecord } from "./call-history.js";
import { errorOf } from "./errors.js";
import { CallerRecordSchema, type RecordedCall } from "./generated/sandglass/v1/caller_pb.js";
import { CallOutcome, type Start } from "./generated/sandglass/v1/execution_pb.js";
import {
  JournalKind,
  SealedSnapshotSchema,
  type Snapshot,
  SnapshotSchema,
} from "./generated/sandglass/v1/journal_pb.js";

const VERSION = 1;
// A file that grows in place begins with its digest, and then has its snapshot's tag and length.
const DIGEST_PREFIX = Buffer.from([0x12, 0x20]);
const LENGTH_OFFSET = 35;
const OUTCOMES = {
  returned: CallOutcome.RETURNED,
  threw: CallOutcome.THREW,
  unanswered: CallOutcome.UNANSWERED,
};

/** All that the client keeps of a run. */
export interface RunRecord {
  start: Start;
  snapshot: Snapshot;
  history: CallHistory;
}

function sha256(bytes: Uint8Array | string): Buffer {
  return createHash("sha256").update(bytes).digest();
}

export function newRecord(start: Start, reuse: readonly CallRecord[] = []): RunRecord {
  const snapshot = create(SnapshotSchema, { version: VERSION, start });
  return { start, snapshot, history: new CallHistory(randomUUID(), [], reuse) };
}

export function seal({ snapshot, history }: RunRecord): Uint8Array {
  const calls = history
    .list()
    .map((call) => ({ ...call, callId: BigInt(call.callId), outcome: OUTCOMES[call.outcome] }));
  const bytes = Buffer.concat([
    toBinary(SnapshotSchema, snapshot),
    toBinary(CallerRecordSchema, create(CallerRecordSchema, { runId: history.runId, calls })),
  ]);
  const sealed = create(SealedSnapshotSchema, { snapshot: bytes, sha256: sha256(bytes) });
  return toBinary(SealedSnapshotSchema, sealed);
}

export function outcomeName(outcome: CallOutcome): CallRecord["outcome"] {
  const names = Object.keys(OUTCOMES) as CallRecord["outcome"][];
  return names.find((name) => OUTCOMES[name] === outcome) ?? "unanswered";
}

function callRecordOf(call: RecordedCall): CallRecord {
  const { name, argsJson, idempotencyKey, valueJson, error } = call;
  const outcome = outcomeName(call.outcome);
  return { callId: Number(call.callId), name, argsJson, idempotencyKey, outcome, valueJson, error };
}

// The C++ client and the command line keep no record of calls, so any that their journal names may
// have reached a tool. The random seed stands in for the run's id.
function historyFromJournal({ journal, replies }: Snapshot): CallHistory {
  const runId = sha256(String(journal[0]?.value)).toString("hex", 0, 16);
  const answered = new Set(replies.map((reply) => reply.callId));
  const open = journal.filter(
    ({ kind, subject }) => kind === JournalKind.CALL && !answered.has(subject),
  );
  const calls = open.map(({ subject }): CallRecord => ({
    callId: Number(subject),
    name: "",
    argsJson: "[]",
    idempotencyKey: `${runId}-${subject}`,
    outcome: "unanswered",
  }));
  return new CallHistory(runId, calls, []);
}

/** Drops what follows the stated length: an addition whose writer died before it could count. */
function committedPart(bytes: Uint8Array): Uint8Array {
  if (!DIGEST_PREFIX.equals(bytes.subarray(0, DIGEST_PREFIX.length))) return bytes;
  const reader = new BinaryReader(bytes.subarray(LENGTH_OFFSET));
  const length = reader.uint32();
  return bytes.subarray(0, LENGTH_OFFSET + reader.pos + length);
}

function sealedContents(bytes: Uint8Array): Uint8Array | undefined {
  try {
    const sealed = fromBinary(SealedSnapshotSchema, committedPart(bytes));
    return sha256(sealed.snapshot).equals(sealed.sha256) ? sealed.snapshot : undefined;
  } catch {
    return undefined;
  }
}

export function unseal(bytes: Uint8Array): RunRecord {
  const refuse = (message: string): Error => errorOf({ code: "snapshot", message });
  const contents = sealedContents(bytes);
  if (!contents) throw refuse("this is not a snapshot, or it was cut short or changed");
  const snapshot = fromBinary(SnapshotSchema, contents, { readUnknownFields: false });
  const { version, start } = snapshot;
  if (version !== VERSION || !start) throw refuse(`this client cannot read version ${version}`);

  const { runId, calls } = fromBinary(CallerRecordSchema, contents);
  if (!runId) return { start, snapshot, history: historyFromJournal(snapshot) };
  const records = calls.map(callRecordOf);
  const own = records.filter((call) => call.callId !== 0);
  const earlier = records.filter((call) => call.callId === 0);
  return { start, snapshot, history: new CallHistory(runId, own, earlier) };
}
