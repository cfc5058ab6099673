// A sandglassd that serves one client, on a socket that only this user can reach.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { errorOf } from "./errors.js";

// The server is stopped when its standard input closes, so it ends with this process however that
// dies. $1 is the socket's folder.
const LAUNCHER = `
exec 3<&0
(read -r _ <&3; kill $$; rm -rf "$1") 2>/dev/null &
exec sandglassd --listen "unix:$1/socket" --metrics off --drain-grace 0`;

export class PrivateServer {
  /** Settles once the server listens, or has failed to start. */
  readonly address: Promise<string>;
  readonly #folder = mkdtempSync(join(tmpdir(), "sandglass-"));
  readonly #process: ChildProcessByStdio<Writable, null, Readable>;

  constructor() {
    this.#process = spawn("/bin/sh", ["-c", LAUNCHER, "sh", this.#folder], {
      stdio: ["pipe", "ignore", "pipe"],
      detached: true,
    });
    this.address = this.#awaitListening();
  }

  /** It failed to start, or has died since. */
  get hasEnded(): boolean {
    const { pid, exitCode, signalCode } = this.#process;
    return pid === undefined || exitCode !== null || signalCode !== null;
  }

  async close(): Promise<void> {
    if (!this.hasEnded) {
      this.#process.ref();
      this.#process.stdin.end();
      await once(this.#process, "exit");
    }
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #awaitListening(): Promise<string> {
    let log = "";
    this.#process.on("error", (error) => (log += error.message));
    for await (const text of this.#process.stderr.setEncoding("utf8")) {
      log += text;
      if (!log.includes('"event":"listening"')) continue;
      this.#process.unref();
      (this.#process.stdin as Socket).unref();
      return `unix:${this.#folder}/socket`;
    }
    await this.close();
    const message = `no address was given, and sandglassd did not start from PATH: ${log.trim()}`;
    throw errorOf({ code: "unavailable", message });
  }
}
