// Usage: node drive.ts ADDRESS PLAN. The TypeScript client's part in measure_clients.py.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Sandglass } from "sandglass";

const { source, args, expected, runs, concurrency, replies } = JSON.parse(
  readFileSync(process.argv[3], "utf8"),
);
const client = new Sandglass(process.argv[2]);
const tools = Object.fromEntries(
  Object.keys(replies).map((name) => [name, async () => replies[name]]),
);

async function takeTurns(program: string): Promise<unknown[]> {
  const values: unknown[] = [];
  while (values.length < runs / concurrency)
    values.push((await client.run(program, { args, tools })).value);
  return values;
}

for await (const ending of createInterface(process.stdin)) {
  const program = source + ending;
  const before = process.cpuUsage();
  const batches = await Promise.all(Array.from({ length: concurrency }, () => takeTurns(program)));
  const { user, system } = process.cpuUsage(before);
  for (const value of batches.flat()) assert.deepEqual(value, expected);
  console.log(user + system);
}
await client.close();
