// What is particular to the TypeScript client. It needs sandglassd on PATH.

import assert from "node:assert/strict";
import { ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { CodeMode, createSession, OpaqueValue, PolicyError, readJson, Sandglass } from "sandglass";
import { StreamPool } from "../../client/typescript/dist/stream-pool.js";

const client = new Sandglass();
after(() => client.close());

const failureOf = (source, options) => client.run(source, options).then(assert.fail, (e) => e);

test("many runs share a client", async () => {
  const tools = { "T.twice": async (n) => 2 * n };
  const numbers = Array.from({ length: 1000 }, (_, n) => n);
  const results = await Promise.all(
    numbers.map((n) => client.run("T.twice(args)", { args: n, tools })),
  );
  assert.deepEqual(
    results.map(({ value }) => value / 2),
    numbers,
  );
});

test("only integers beyond 2^53 become BigInts", () => {
  const text = String.raw`[9007199254740992, -9007199254740993, 0.12345678901234567, 1e21,
    "\\", "\" 12345678901234567890", 12345678901234567890.0]`;
  assert.deepEqual(readJson(text), Object.assign(JSON.parse(text), { 1: -9007199254740993n }));
});

test("what JSON cannot carry is named", async () => {
  const cycle = [];
  cycle.push({ again: cycle });
  for (const [value, words] of [
    [{ a: [0, new Map()] }, "an instance of Map, at value.a[1]"],
    [[NaN], "NaN, at value[0]"],
    [[{ n: Infinity }], "Infinity, at value[0].n"],
    [cycle, "a cycle, at value[0].again"],
    [{ f() {} }, "a function, at value.f"],
    [{ later: Promise.resolve() }, "an instance of Promise, at value.later"],
  ]) {
    const { message } = await failureOf("T.f()", { tools: { "T.f": () => value } });
    assert(
      message.endsWith(`T.f ran, but its result cannot be sent: JSON cannot carry ${words}`),
      message,
    );
    assert.equal(
      (await failureOf("1", { args: value })).failure.message,
      `args: JSON cannot carry ${words}`,
    );
  }
  const args = { when: new Date(0), bytes: Buffer.from([1]), gone: undefined, holes: [undefined] };
  const expected = { when: "1970-01-01T00:00:00.000Z", bytes: [1], holes: [null] };
  assert.deepEqual((await client.run("args", { args })).value, expected);
});

test("bad requests are refused, and fail alone", async () => {
  assert.match((await failureOf("1", { policy: { forbiden: [] } })).message, /forbiden/);
  assert.match((await failureOf("'\ud800'")).message, /surrogate/);
  assert.equal((await failureOf("1", { args: "x".repeat(32 << 20) })).code, "limit");
  assert.equal((await client.run("1")).value, 1);
});

test("logging an error shows no argument or reply", async () => {
  const error = await failureOf("await T.f(args); throw 1", {
    args: "hush",
    tools: { "T.f": (x) => x },
  });
  assert.equal(error.calls[0].valueJson, '"hush"');
  assert.doesNotMatch(inspect(error), /hush/);
});

test("a tool that is cancelled is called again under its key", async () => {
  const calls = [];
  const handler = async (call) => {
    if (calls.push(call) === 1) await sleep(60_000, null, { signal: call.signal });
  };
  const tools = { "T.write": { handler } };
  const error = await failureOf("T.write()", { tools, quotas: { replyWaitMs: 200 } });
  assert(calls[0].signal.aborted);
  await client.run("T.write()", { tools, reuse: error.calls });
  assert.deepEqual([calls[1].idempotencyKey, calls[1].repeated], [calls[0].idempotencyKey, true]);
});

test("a rerun waits for a tool that outlasted its run", async (t) => {
  let release;
  const write = t.mock.fn(() => new Promise((resolve) => (release = resolve)));
  const tools = { "T.write": write, "T.release": () => release("written") };
  const { calls } = await failureOf("T.write()", { tools, quotas: { replyWaitMs: 200 } });
  const { value } = await client.run("Promise.all([T.write(), T.release()])", {
    tools,
    reuse: calls,
  });
  assert.deepEqual([value[0], write.mock.callCount()], ["written", 1]);
});

test("sources past 16 MiB are forgotten", async (t) => {
  const fresh = new Sandglass();
  t.after(() => fresh.close());
  const lookups = t.mock.method(StreamPool.prototype, "findProgramId").mock;
  async function isSentById(number) {
    assert.equal((await fresh.run(`/*${"x".repeat(1e6)}*/ ${number}`)).value, number);
    return lookups.calls.at(-1).result !== undefined;
  }
  for (let number = 0; number < 16; number++) await isSentById(number);
  assert.deepEqual([await isSentById(0), await isSentById(16)], [true, false]);
  assert.deepEqual([await isSentById(16), await isSentById(0)], [true, false]);
});

test("failed runs past 64 MiB are forgotten", async (t) => {
  const handler = t.mock.fn(() => "x".repeat(8e6));
  const codeMode = new CodeMode(client, [{ name: "read", handler }]);
  const ids = [];
  while (ids.length < 9) {
    const { text } = await codeMode.execute({ code: "await Tools.read(); throw 1" });
    ids.push(/rerun: "(.*)"/.exec(text)[1]);
  }
  const rerun = (id) => codeMode.execute({ code: "(await Tools.read()).length", rerun: id });
  assert.match((await rerun(ids[0])).text, /nothing ran/);
  assert.deepEqual([(await rerun(ids[1])).text, handler.mock.callCount()], ["8000000", 9]);
});

test("fuel in portions", async () => {
  const grants = [500, 500, 0];
  const error = await failureOf("for (;;) {}", {
    pauseAfterFuel: 500,
    onPause: () => grants.shift(),
  });
  assert.deepEqual([error.code, grants], ["cancelled", []]);
});

test("compile", async () => {
  const options = { tools: { "T.a": Number, "T.b": Number }, policy: { tools: [] } };
  const { sandscript, policyRefusal } = await client.compile("T.a()", options);
  assert.deepEqual(sandscript.hostFunctions, ["T.a"]);
  assert(policyRefusal instanceof PolicyError);
  const source = "main = () => { return 1 }";
  const { renderings } = await client.compile(source, {
    language: "safescript",
    renderings: ["python"],
  });
  assert.match(renderings.python, /def /);
});

test("a session has the names of SandScript's own API", async (t) => {
  const session = await createSession({ memorySize: 1 << 20, ffi: { Timer: { now: () => 5 } } });
  t.after(() => session.close());
  session.bindFFI("Math2", { clamp: async (n, low, high) => Math.min(Math.max(n, low), high) });
  session.bindFFI("Files.read");
  const source = "let x = Math2.clamp(Timer.now(), 0, 3)\nlet y = Files.read('a'), f = () => 1";
  const parsed = await session.parse(source);
  assert.deepEqual([parsed.startIndex, parsed.complete, parsed.error], [0, true, null]);
  assert.equal((await session.parse("let = ;")).error.code, "syntax");

  const { status, request } = await session.run(1000);
  assert.deepEqual(
    [status, request.namespace, request.method, request.args],
    ["ffi", "Files", "read", ["a"]],
  );
  session.resumeWithFFIResult(2n ** 60n);
  assert.equal((await session.run(1000)).status, "done");
  const { f, ...data } = (await session.state()).scope;
  assert.deepEqual(data, { x: 3, y: 2n ** 60n });
  assert(f instanceof OpaqueValue);

  const [index] = await session.instructionsForRange(8, 38);
  assert.equal((await session.instruction(index)).line, 1);
  await session.setInstruction(0);
  await session.run(1000);
  await session.resumeWithFFIError(new Error("denied"));
  assert.match((await session.run(1000)).error.message, /denied/);
  assert((await session.gc()).bytesAfter > 0);

  await session.reset();
  assert.equal(await session.get("x"), undefined);
  await session.resetCode();
  assert.equal((await session.state()).instructionCount, 0);
  session.parse("let n = NaN, half = 0.5, all = []; for (;;) all.push([all.length])");
  assert.equal((await session.run(100)).pause, "fuel");
  assert.deepEqual([await session.get("n"), await session.get("half")], [NaN, 0.5]);
  assert.equal((await session.run()).error.code, "memory");
});

test("a session that is reset calls its tools again", async () => {
  let count = 0;
  const session = await client.createSession({ ffi: { next: () => ++count } });
  session.parse("let x = next()");
  for (const expected of [1, 2]) {
    await session.run();
    assert.equal(await session.get("x"), expected);
    await session.reset();
  }
  await session.close();
});

test("a session continues from its snapshot", async () => {
  const first = await client.createSession({ durable: true, tools: { "T.f": () => sleep(10, 4) } });
  first.parse("let x = await T.f()");
  await first.run();
  const second = await client.createSession({ snapshot: await first.snapshot() });
  assert.equal(await second.get("x"), 4);
  await Promise.all([first.close(), second.close()]);
  await assert.rejects(first.state(), /closed/);
  await assert.rejects(client.createSession({ offset: 0 }), { code: "unsupported" });
});

test("a request that was open in a session's snapshot is repeated", async () => {
  const first = await client.createSession({ durable: true, ffi: { "T.pay": null } });
  first.parse("T.pay()");
  assert.equal((await first.run()).request.repeated, false);
  const second = await client.createSession({ snapshot: await first.snapshot() });
  assert.equal((await second.run()).request.repeated, true);
  await Promise.all([first.close(), second.close()]);
});

test("a server that says nothing", async (t) => {
  const silent = createServer((socket) => t.after(() => socket.destroy())).listen(0, "127.0.0.1");
  t.after(() => silent.close());
  await once(silent, "listening");
  const waiting = new Sandglass(`127.0.0.1:${silent.address().port}`, { connectTimeoutMs: 300 });
  await assert.rejects(waiting.run("1"), /did not answer in time/);
});

test("a key is not sent in the clear", () => {
  // Making a client neither connects nor looks a name up.
  const local = ["localhost:1", "127.0.0.1", "127.8.9.10:1", "[::1]", "[::1]:1", "unix:/s"];
  const lookalikes = ["127.0.0.1.5:1", "127.999.0.0:1", "127.0.0.01:1", "127.1:1", "128.0.0.1:1"];
  for (const address of local) assert.doesNotThrow(() => new Sandglass(address, { apiKey: "k" }));
  for (const address of ["far.invalid:7433", ...lookalikes]) {
    assert.throws(() => new Sandglass(address, { apiKey: "k" }), /turn TLS on/);
  }
});

test("an empty key is refused", () => {
  assert.throws(() => new Sandglass("127.0.0.1:1", { apiKey: "" }), /API key/);
});

test("PEM that is not", () => {
  for (const [fault, tls] of [
    [/to trust/, { ca: "not PEM" }],
    [/to trust/, { ca: Buffer.alloc(0) }],
    [/to trust/, { ca: "" }],
    [/needs both/, { privateKey: "" }],
    [/client's certificate/, { certificate: "", privateKey: "" }],
    [/client's certificate/, { certificate: "x", privateKey: "x" }],
  ]) {
    assert.throws(() => new Sandglass("127.0.0.1:1", { tls }), fault);
  }
});

function runProgram(body, env) {
  const source = `import { Sandglass } from "sandglass"; const client = new Sandglass(); ${body}`;
  const options = { env: { ...process.env, ...env }, encoding: "utf8", timeout: 60_000 };
  return spawnSync(process.execPath, ["--input-type=module", "-e", source], options);
}

test("no sandglassd on the path", () => {
  assert.match(runProgram("await client.run('1')", { PATH: "/nonexistent" }).stderr, /not found/);
});

test("a private server that failed to start is tried again", () => {
  const body = `const { PATH } = process.env;
    process.env.PATH = "/nonexistent";
    const { code } = await client.run("1").catch((error) => error);
    process.env.PATH = PATH;
    console.log(code, (await client.run("2")).json);`;
  assert.equal(runProgram(body).stdout, "unavailable 2\n");
});

test("a private server that dies is started again", async (t) => {
  const launches = t.mock.method(ChildProcess.prototype, "spawn").mock;
  async function killServer() {
    const server = launches.calls.at(-1).this;
    server.ref();
    server.kill("SIGKILL");
    await once(server, "exit");
    return "killed";
  }
  const own = new Sandglass();
  t.after(() => own.close());
  assert.equal((await own.run("T.kill()", { tools: { "T.kill": killServer } })).value, "killed");
  const { programId } = await own.compile("1");
  await killServer();
  assert.equal((await own.compile("1")).programId, programId);
  assert.equal((await own.run("2")).value, 2);
});

test("a private server ends with its process, which it does not keep alive", async () => {
  for (const ending of ["", "await client.close()", "process.kill(process.pid, 9)"]) {
    const folder = mkdtempSync(join(tmpdir(), "client-test-"));
    const body = `console.log((await client.run("1")).json); ${ending}`;
    const { stdout, stderr, error } = runProgram(body, { TMPDIR: folder });
    assert.deepEqual([stdout, stderr, error], ["1\n", "", undefined]);
    while (readdirSync(folder).length > 0) await sleep(10);
    rmSync(folder, { recursive: true });
  }
});
