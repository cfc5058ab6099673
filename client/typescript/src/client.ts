import { ActiveRun } from "./active-run.js";
import { type Connection, type ConnectOptions, Connector } from "./connection.js";
import { errorOf, UnavailableError } from "./errors.js";
import * as requests from "./requests.js";
import { type CompiledProgram, compiledProgramOf, type RunResult } from "./results.js";
import { SessionRun } from "./session-run.js";
import { Session, type SessionOptions } from "./session.js";
import { newRecord, unseal } from "./snapshot.js";
import { type PoolOptions, StreamPool } from "./stream-pool.js";

export interface ClientOptions extends ConnectOptions, PoolOptions {}

/** A client of the service. It connects on first use, and any number of runs may share it. */
export class Sandglass implements AsyncDisposable {
  readonly #connector: Connector;
  readonly #pool: StreamPool;
  #compileConnection: Promise<Connection> | undefined;

  /**
   * `address` is `HOST:PORT` or `unix:PATH`, or several with commas between. With none, the client
   * starts a private `sandglassd` from PATH, which ends with it.
   */
  constructor(address?: string, options: ClientOptions = {}) {
    this.#connector = new Connector(address, options);
    this.#pool = new StreamPool(this.#connector, options);
  }

  /** Runs a program to its end. A failure is a `SandglassError`. */
  async run(source: string, options: requests.RunOptions = {}): Promise<RunResult> {
    const record = newRecord(requests.startOf(source, options), options.reuse);
    return new ActiveRun(this.#pool, record, options).begin().result;
  }

  /** Continues a run from the `snapshot` of its error. No answered call is made again. */
  async resume(snapshot: Uint8Array, options: requests.ResumeOptions = {}): Promise<RunResult> {
    const record = unseal(snapshot);
    if (record.start.session) {
      throw errorOf({ code: "argument", message: "give a session's snapshot to createSession" });
    }
    return new ActiveRun(this.#pool, record, options).begin().result;
  }

  /** Describes a program without running it. */
  async compile(source: string, options: requests.CompileOptions = {}): Promise<CompiledProgram> {
    const request = requests.compileRequestOf(source, options);
    // One more try than there are addresses, if the first may be on a stale connection.
    const maxTries = this.#connector.addressCount + (this.#compileConnection ? 1 : 0);
    for (let tries = 1; ; tries++) {
      const connection = (this.#compileConnection ??= this.#connector.connect());
      try {
        return compiledProgramOf(
          await (await connection).compile(request),
          options.renderings ?? [],
        );
      } catch (error) {
        if (!(error instanceof UnavailableError) || error.code !== "unavailable") throw error;
        if (connection === this.#compileConnection) this.#dropCompileConnection();
        if (tries >= maxTries) throw error;
      }
    }
  }

  /** `onClose` is called once the session has been closed. */
  async createSession(
    options: SessionOptions = {},
    onClose?: () => Promise<void>,
  ): Promise<Session> {
    if ("memory" in options || "offset" in options) {
      const message = "a session's heap is in the server: only the C++ library has segments";
      throw errorOf({ code: "unsupported", message });
    }
    const { memorySize, snapshot, durable = false } = options;
    const quotas = { memoryBytes: memorySize, ...options.quotas };
    const record = snapshot
      ? unseal(snapshot)
      : newRecord(requests.startOf(null, { ...options, quotas, durable }));
    const session = new Session(new SessionRun(this.#pool, record, options).begin(), onClose);
    try {
      await session.get("undefined"); // Finds out whether the server has taken the session.
      for (const [name, binding] of Object.entries(options.ffi ?? {})) {
        await session.bindFFI(name, binding);
      }
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  /** Cancels the runs under way, and ends a private server. */
  async close(): Promise<void> {
    this.#pool.close();
    this.#dropCompileConnection();
    await this.#connector.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #dropCompileConnection(): void {
    this.#compileConnection?.then(
      (connection) => connection.close(),
      () => undefined,
    );
    this.#compileConnection = undefined;
  }
}

/** Opens a session with a client of its own, which is closed with it. */
export function createSession(
  options: SessionOptions & ClientOptions & { address?: string } = {},
): Promise<Session> {
  const client = new Sandglass(options.address, options);
  return client.createSession(options, () => client.close());
}
