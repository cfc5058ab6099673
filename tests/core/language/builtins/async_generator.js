// Requests that are made all at once are answered in order.
const events = [];
async function* pages() {
  try {
    events.push(yield Promise.resolve(1));
    await null;
    yield 2;
  } finally {
    events.push(await "closed");
  }
}
const stream = pages();
const answers = [stream.next(), stream.next("sent"), stream.return(Promise.resolve(3)), stream.next()];
assertEqual(await Promise.all(answers), [
  { value: 1, done: false },
  { value: 2, done: false },
  { value: 3, done: true },
  { value: undefined, done: true },
]);
assertEqual(events, ["sent", "closed"]);

assertEqual(await pages().return(Promise.resolve(4)), { value: 4, done: true });
await assertRejects(RangeError, pages().throw(new RangeError()));
await assertRejects(TypeError, stream.next.call({}));

// `for await` awaits the values of a synchronous iterator, and closes it if one is rejected.
const seen = [];
function* promises() {
  try {
    yield Promise.resolve("first");
    yield Promise.reject(new SyntaxError());
  } finally {
    seen.push("closed");
  }
}
await assertRejects(SyntaxError, (async () => { for await (const x of promises()) seen.push(x); })());
assertEqual(seen, ["first", "closed"]);
