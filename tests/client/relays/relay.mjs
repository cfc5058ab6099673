// The TypeScript client behind the line protocol that dialogue.py describes.

import { createInterface } from "node:readline";
import {
  CodeMode,
  NeedsApproval,
  OutcomeUnknown,
  readJson,
  Sandglass,
  SandglassError,
  writeJson,
} from "sandglass";

const client = new Sandglass(process.argv[2], JSON.parse(process.argv[3]));
const answers = [];
let controller, lastError, codeMode;

const emit = (event) => console.log(JSON.stringify(event));
const emitResult = ({ value, resumes }) => emit({ value: writeJson(value), resumes: `${resumes}` });

function handler({ name, idempotencyKey: key, repeated, approved }, ...args) {
  emit({ call: name, args: writeJson(args), id: answers.length, key, repeated, approved });
  return new Promise((resolve, reject) => answers.push({ resolve, reject }));
}

function attendance(order) {
  controller = new AbortController();
  const tools = Object.fromEntries([
    ...order.tools.map((name) => [name, { handler }]),
    ...order.blocking.map((name) => [name, { handler, blocking: true }]),
  ]);
  return { tools, signal: controller.signal, onLog: ({ text }) => emit({ log: text }) };
}

const actions = {
  return: ({ id, json }) => answers[id].resolve(readJson(json)),
  throw: ({ id, message }) => answers[id].reject(new Error(message)),
  doubt: ({ id }) => answers[id].reject(new OutcomeUnknown("no word")),
  ask: ({ id }) => answers[id].reject(new NeedsApproval()),
  cancel: () => controller.abort(),
  async run(order) {
    const reuse = order.reuse ? JSON.parse(JSON.stringify(lastError.calls)) : [];
    emitResult(await client.run(order.source, { ...order.options, ...attendance(order), reuse }));
  },
  async resume({ snapshot, decisions, ...order }) {
    const options = { decisions, ...attendance(order) };
    emitResult(await client.resume(Buffer.from(snapshot, "hex"), options));
  },
  async compile({ source, options }) {
    emit({ signature: (await client.compile(source, options)).safescript.json });
  },
  async session({ chunks }) {
    const session = await client.createSession();
    for (const chunk of chunks) {
      await session.parse(chunk);
      while ((await session.run(100)).status === "running");
    }
    emit({ value: writeJson(await session.get("x")) });
    await session.close();
  },
  declare({ schemas, options }) {
    const tools = schemas.map((tool) => ({
      ...tool,
      handler: (input, call) => handler(call, input),
    }));
    codeMode = new CodeMode(client, tools, options);
    emit({ declarations: codeMode.declarations, description: codeMode.definition.description });
  },
  async execute({ input, snapshot, decisions }) {
    const { text, isError } = snapshot
      ? await codeMode.resume(Buffer.from(snapshot, "hex"), { decisions })
      : await codeMode.execute(input);
    emit({ text, isError });
  },
};

createInterface(process.stdin).on("line", async (line) => {
  const order = readJson(line);
  try {
    await actions[order.do](order);
  } catch (error) {
    if (!(error instanceof SandglassError)) throw error;
    lastError = error;
    emit({
      code: error.code,
      message: error.failure.message,
      line: String(error.failure.location?.line ?? 0),
      snapshot: Buffer.from(error.snapshot ?? []).toString("hex"),
      pending: error.pending?.map((call) => call.idempotencyKey) ?? [],
      type: error.name,
    });
  }
});
