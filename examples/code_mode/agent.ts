// An agent loop in code mode. Its model is scripted, so it needs only sandglassd on PATH.

import { ApprovalRequired, CodeMode, type CodeTool, NeedsApproval, Sandglass } from "sandglass";

function record(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties) };
}

const integer = { type: "integer" };
const tools: CodeTool[] = [
  {
    name: "listOrders",
    description: "A customer's open orders.",
    inputSchema: record({ customer: { type: "string" } }),
    outputSchema: {
      type: "array",
      items: record({ id: integer, daysLate: integer, total: integer }),
    },
    handler: () => [
      { id: 1, daysLate: 9, total: 40 },
      { id: 2, daysLate: 0, total: 15 },
      { id: 3, daysLate: 12, total: 250 },
    ],
  },
  {
    name: "refund",
    description: "Pays an order back, and returns the receipt's number.",
    inputSchema: record({ order: integer, euros: integer }),
    outputSchema: { type: "string" },
    handler({ order, euros }: { order: number; euros: number }, call): string {
      if (euros > 100 && !call.approved)
        throw new NeedsApproval(`${euros} euros is over the limit`);
      // A real payment service would be given call.idempotencyKey.
      console.log(`tool:  refunded order ${order}`);
      return `R-${order}`;
    },
  },
];

const PROGRAM = `const orders = await Tools.listOrders({ customer: "ada" });
const late = orders.filter((order) => order.daysLate > 7);
const receipts = await Promise.all(
  late.map(({ id, total }) => Tools.refund({ order: id, euros: total })),
);
return receipts.joined(", ");`;

/** Yields the input of a tool call, and is given its result. Returns its answer. */
function* scriptedModel(_task: string, _tool: object): Generator<object, string, string> {
  const error = yield { code: PROGRAM };
  const rerun = /rerun: "(\w+)"/.exec(error)?.[1];
  const receipts = yield { code: PROGRAM.replace("joined", "join"), rerun };
  return `I refunded the late orders: ${receipts}.`;
}

async function execute(codeMode: CodeMode, input: object): Promise<string> {
  try {
    return (await codeMode.execute(input)).text;
  } catch (error) {
    if (!(error instanceof ApprovalRequired)) throw error;
    // The snapshot is bytes: it could wait in a database for a day, and resume elsewhere.
    const decisions: Record<string, boolean> = {};
    for (const call of error.pending) {
      console.log(`user:  approves ${call.name}, although ${call.reason}`);
      decisions[call.idempotencyKey] = true;
    }
    return (await codeMode.resume(error.snapshot, { decisions })).text;
  }
}

const sandglass = new Sandglass();
const codeMode = new CodeMode(sandglass, tools);
const model = scriptedModel("Refund Ada's late orders.", codeMode.definition);
let turn = model.next();
while (!turn.done) {
  const result = await execute(codeMode, turn.value);
  console.log(`run:   ${result.split("\n")[0]}`);
  turn = model.next(result);
}
console.log(`model: ${turn.value}`);
await sandglass.close();
