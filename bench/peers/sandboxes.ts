// Usage: node --expose-gc sandboxes.ts isolated-vm|quickjs-emscripten time|memory
// Runs the typical request in a fresh sandbox each time, and prints what one run costs as JSON:
// {"cpuUs": N} over all threads, or {"waitingBytes": N} of resident memory while it awaits a call.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

import ivm from "isolated-vm";
import { getQuickJS } from "quickjs-emscripten";

/** Takes a tool's name and its arguments' JSON, and gives its reply's JSON. */
type Host = (name: string, argsJson: string) => Promise<string>;
/** Creates a sandbox, runs the request, disposes of the sandbox, and gives the result's JSON. */
type Sandbox = (host: Host) => Promise<string>;

const MEMORY_LIMIT_MIB = 64;
const ROUNDS = 4;
const RUNS_IN_A_ROUND = 300;
const WAITING_RUNS = 500;

function read(suffix: string): string {
  return readFileSync(new URL(`../request/request${suffix}`, import.meta.url), "utf8");
}

const argsJson = read(".input.json");
const expectedJson = JSON.stringify(JSON.parse(read(".expected.json")));
const replies = new Map(
  Object.entries(JSON.parse(read(".host.json"))).map(([name, reply]) => [
    name,
    JSON.stringify(reply),
  ]),
);

/** The request, as an expression in terms of `callHost` and `argsJson`. */
const expression = `(async () => {
  "use strict";
  const args = JSON.parse(argsJson);
  const Tools = {};
  for (const name of ${JSON.stringify([...replies.keys()])}) {
    Tools[name.split(".")[1]] = (...list) => callHost(name, JSON.stringify(list)).then(JSON.parse);
  }
  ${read(".js")}
})().then(JSON.stringify)`;

async function isolatedVm(): Promise<Sandbox> {
  const body = `const argsJson = $0;
    const callHost = (...list) => $1.apply(undefined, list, { result: { promise: true } });
    return ${expression};`;
  return async (host) => {
    const isolate = new ivm.Isolate({ memoryLimit: MEMORY_LIMIT_MIB });
    const result = await isolate
      .createContextSync()
      .evalClosureSync(body, [argsJson, new ivm.Reference(host)], { result: { promise: true } });
    isolate.dispose();
    return result;
  };
}

async function quickJsEmscripten(): Promise<Sandbox> {
  const engine = await getQuickJS();
  return async (host) => {
    const runtime = engine.newRuntime({ memoryLimitBytes: MEMORY_LIMIT_MIB << 20 });
    const context = runtime.newContext();
    context.newString(argsJson).consume((text) => context.setProp(context.global, "argsJson", text));
    context
      .newFunction("callHost", (name, list) => {
        const reply = context.newPromise();
        void host(context.getString(name), context.getString(list)).then((json) => {
          context.newString(json).consume(reply.resolve);
          runtime.executePendingJobs();
        });
        return reply.handle;
      })
      .consume((callHost) => context.setProp(context.global, "callHost", callHost));
    const promise = context.unwrapResult(context.evalCode(expression));
    const settled = await context.resolvePromise(promise);
    const result = context.unwrapResult(settled).consume((text) => context.getString(text));
    promise.dispose();
    context.dispose();
    runtime.dispose();
    return result;
  };
}

const answer: Host = async (name) => replies.get(name) ?? assert.fail(`no reply for ${name}`);

/** The cheapest of several rounds, so that the JIT has warmed up. */
async function time(sandbox: Sandbox): Promise<object> {
  const rounds: number[] = [];
  while (rounds.length < ROUNDS) {
    const before = process.cpuUsage();
    for (let i = 0; i < RUNS_IN_A_ROUND; i++) assert.equal(await sandbox(answer), expectedJson);
    const { user, system } = process.cpuUsage(before);
    rounds.push((user + system) / RUNS_IN_A_ROUND);
  }
  return { cpuUs: Math.min(...rounds) };
}

async function residentBytes(): Promise<number> {
  await sleep(200);
  globalThis.gc?.();
  return process.memoryUsage.rss();
}

async function memory(sandbox: Sandbox): Promise<object> {
  const releases: (() => void)[] = [];
  const held = new Promise<void>((release) => releases.push(release));
  const startRuns = (): Promise<string>[] =>
    Array.from({ length: WAITING_RUNS }, () =>
      sandbox((name, list) => held.then(() => answer(name, list))),
    );
  // The first batch pays for whatever the library sets up once.
  const runs = startRuns();
  const before = await residentBytes();
  runs.push(...startRuns());
  const waitingBytes = ((await residentBytes()) - before) / WAITING_RUNS;
  for (const release of releases) release();
  for (const result of await Promise.all(runs)) assert.equal(result, expectedJson);
  return { waitingBytes };
}

const peers: Record<string, () => Promise<Sandbox>> = {
  "isolated-vm": isolatedVm,
  "quickjs-emscripten": quickJsEmscripten,
};
const measures: Record<string, (sandbox: Sandbox) => Promise<object>> = { time, memory };
const [peer, measure] = process.argv.slice(2);
assert(peer in peers && measure in measures, "name a peer, and `time` or `memory`");
console.log(JSON.stringify(await measures[measure](await peers[peer]())));
