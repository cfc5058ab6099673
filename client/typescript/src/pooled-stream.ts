// One Execute stream, shared by many runs.

import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type Connection, type ExecuteStream, MAX_FRAME_BYTES } from "./connection.js";
import { failureOf, messageOf, SandglassError } from "./errors.js";
import * as executor from "./generated/sandglass/v1/executor_pb.js";
import type { Failure } from "./generated/sandglass/v1/program_pb.js";

// A message holds more than this only if it has a single frame.
const MAX_BATCH_BYTES = 256 << 10;
// An open stream keeps the process alive, so one with no runs is soon closed.
const IDLE_MS = 100;

export type FrameKind = MessageInitShape<typeof executor.ClientFrameSchema>["kind"];

export interface Passenger {
  onFrame(kind: executor.ServerFrame["kind"]): void;
  /** `reached` is false if the server cannot have begun the run. */
  onStreamEnd(reason: Failure, reached: boolean): void;
}

export interface StreamEvents {
  heard(): void;
  /** The stream takes no more runs. `spare` is its connection, if that can be used again. */
  ended(spare?: Connection): void;
}

export class PooledStream {
  readonly runs = new Map<bigint, Passenger>();
  draining = false;
  #connection: Connection | undefined;
  #stream: ExecuteStream | undefined;
  #outbox: Uint8Array[] = [];
  #lastId = 0n;
  #lastIdSent = 0n;
  /** A draining server says so. */
  #highestIdRun: bigint | undefined;
  #ended = false;
  readonly #idleTimer = setTimeout(() => this.#closeIfIdle(), IDLE_MS).unref();

  constructor(
    connection: Promise<Connection>,
    private readonly events: StreamEvents,
  ) {
    this.#open(connection).catch((error: unknown) => {
      const known = error instanceof SandglassError;
      this.end(known ? error.failure : failureOf("unavailable", messageOf(error)));
    });
  }

  /** Returns the run's execution id. */
  join(run: Passenger): bigint {
    this.runs.set(++this.#lastId, run);
    return this.#lastId;
  }

  leave(executionId: bigint): void {
    this.runs.delete(executionId);
    if (this.runs.size === 0) this.#idleTimer.refresh();
  }

  /** Frames that are sent in one turn of the event loop share a message. False if it is too large. */
  send(executionId: bigint, kind: FrameKind): boolean {
    // Serialized messages merge when they are joined, so each frame is a request of its own.
    const request = create(executor.ExecuteRequestSchema, { frames: [{ executionId, kind }] });
    const bytes = toBinary(executor.ExecuteRequestSchema, request);
    if (bytes.length > MAX_FRAME_BYTES) return false;
    if (this.#outbox.push(bytes) === 1) setImmediate(() => this.#flush());
    return true;
  }

  end(reason: Failure): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#stream?.cancel();
    this.#connection?.close();
    this.events.ended();
    const lastIdReached = this.#highestIdRun ?? this.#lastIdSent;
    for (const [id, run] of this.runs) run.onStreamEnd(reason, id <= lastIdReached);
  }

  async #open(connecting: Promise<Connection>): Promise<void> {
    const connection = (this.#connection = await connecting);
    if (!this.#ended) await connection.reach();
    if (this.#ended) return connection.close();
    this.#stream = connection.execute();
    this.#stream.on("data", (response: executor.ExecuteResponse) => this.#deliver(response));
    // The status follows, and says the same.
    this.#stream.on("error", () => undefined);
    // Frames that came ahead of the status may not have been handed over yet.
    this.#stream.on("status", (status) =>
      setImmediate(() => this.end(connection.failureOf(status))),
    );
    this.#flush();
  }

  #flush(): void {
    if (!this.#stream || this.#ended) return;
    let batch: Uint8Array[] = [];
    let batchBytes = 0;
    for (const frame of this.#outbox) {
      if (batch.length > 0 && batchBytes + frame.length > MAX_BATCH_BYTES) {
        this.#stream.write(Buffer.concat(batch));
        batch = [];
        batchBytes = 0;
      }
      batch.push(frame);
      batchBytes += frame.length;
    }
    if (batch.length > 0) this.#stream.write(Buffer.concat(batch));
    this.#outbox = [];
    this.#lastIdSent = this.#lastId;
  }

  #deliver({ frames }: executor.ExecuteResponse): void {
    this.events.heard();
    for (const { executionId, kind } of frames) {
      const refused = kind.case === "failed" && kind.value.failure?.code === "unavailable";
      if (refused || kind.case === "draining") this.draining = true;
      if (kind.case === "draining") this.#highestIdRun ??= kind.value.highestExecutionId;
      this.runs.get(executionId)?.onFrame(kind);
    }
  }

  #closeIfIdle(): void {
    if (this.#ended || this.runs.size > 0) return;
    this.#ended = true;
    this.#stream?.end();
    const reusable = this.#stream !== undefined && !this.draining;
    if (!reusable) this.#connection?.close();
    this.events.ended(reusable ? this.#connection : undefined);
  }
}
