const log = [];
const take = () => log.splice(0).join(" ");

function* inner() {
  try {
    log.push(yield 1);
    yield 2;
  } catch (error) {
    yield `caught ${error}`;
  } finally {
    log.push("closed");
  }
  return "result";
}
function* outer() { yield yield* inner(); }
assertEqual([...outer()], [1, 2, "result"]);
take();
let run = outer();
assertEqual([run.next(), run.next("sent"), run.throw("x"), run.return(5)].map((step) => step.value), [1, 2, "caught x", 5]);
assertEqual(take(), "sent closed");
run = (function* () { yield* [1]; })();
run.next();
assertThrows(TypeError, () => run.throw(new RangeError()));
assertThrows(TypeError, () => (function* ({ a }) {})());

let a = 1;
assertEqual(a + await (a = 2) + await { then: (resolve) => resolve(10) }, 13);
await assertRejects(TypeError, (async ({ a }) => {})());

async function* numbers() {
  try {
    yield Promise.resolve(1);
    yield* [Promise.resolve(2), 3];
  } finally {
    await null;
    log.push("closed");
  }
}
for await (const n of (async function* () { yield* numbers(); })()) {
  log.push(n);
  if (n === 2) break;
}
await assertRejects(RangeError, (async () => { for await (const n of numbers()) throw new RangeError(); })());
assertEqual(take(), "1 2 closed closed");
run = numbers();
await run.next();
assertEqual(await run.return(Promise.resolve(7)), { value: 7, done: true });
