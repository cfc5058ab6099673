// What a client's runs share: its streams, and the ids of the programs that it has run.

import { CLOSED, type Connection, type Connector } from "./connection.js";
import type { Failure } from "./generated/sandglass/v1/program_pb.js";
import { PooledStream } from "./pooled-stream.js";

const MAX_REMEMBERED_PROGRAM_LENGTH = 16 << 20;

export interface PoolOptions {
  /** The most streams that take new runs. The default is 2. */
  streams?: number;
  /** How often a durable run is resumed after losing its server. The default is 3. */
  maxResumes?: number;
  /** How often in a row a run is sent again after a refusal that had no effect. The default is 9. */
  maxRetries?: number;
  /** Whether `overloaded` is among those refusals. The default is true. */
  retryOverloaded?: boolean;
}

export class StreamPool {
  readonly options: Required<PoolOptions>;
  /** Every run that has not ended, on a stream or waiting to try again. */
  readonly runs = new Set<{ fail(failure: Failure): void }>();
  closed = false;
  readonly #streams = new Set<PooledStream>();
  readonly #spareConnections: Connection[] = [];
  readonly #programIds = new Map<string, string>();
  #rememberedLength = 0;
  #everReached = false;

  constructor(
    private readonly connector: Connector,
    { streams = 2, maxResumes = 3, maxRetries = 9, retryOverloaded = true }: PoolOptions,
  ) {
    this.options = { streams, maxResumes, maxRetries, retryOverloaded };
  }

  /** Until a server has answered, a wrong address is likelier than an outage: each is tried once. */
  get maxRetries(): number {
    const { maxRetries, streams } = this.options;
    if (this.#everReached) return maxRetries;
    return Math.min(maxRetries, streams * (this.connector.addressCount - 1));
  }

  /** The least busy stream. Another is opened only when those that are open are all in use. */
  pickStream(): PooledStream {
    let best: PooledStream | undefined;
    let usable = 0;
    for (const stream of this.#streams) {
      if (stream.draining) continue;
      usable++;
      if (!best || stream.runs.size < best.runs.size) best = stream;
    }
    return best && (best.runs.size === 0 || usable >= this.options.streams) ? best : this.#open();
  }

  findProgramId(program: string): string | undefined {
    return this.#programIds.get(program);
  }

  rememberProgramId(program: string, id: string): void {
    this.#rememberedLength += program.length;
    if (this.#rememberedLength > MAX_REMEMBERED_PROGRAM_LENGTH) {
      this.#programIds.clear();
      this.#rememberedLength = program.length;
    }
    this.#programIds.set(program, id);
  }

  close(): void {
    this.closed = true;
    for (const run of this.runs) run.fail(CLOSED);
    for (const stream of this.#streams) stream.end(CLOSED);
    for (const connection of this.#spareConnections.splice(0)) connection.close();
  }

  #open(): PooledStream {
    const connection = this.#spareConnections.pop() ?? this.connector.connect();
    const stream: PooledStream = new PooledStream(Promise.resolve(connection), {
      heard: () => (this.#everReached = true),
      ended: (spare) => {
        this.#streams.delete(stream);
        if (spare) this.#spareConnections.push(spare);
      },
    });
    this.#streams.add(stream);
    return stream;
  }
}
