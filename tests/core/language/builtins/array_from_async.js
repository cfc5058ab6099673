async function* pages(log = []) {
  try {
    yield* [1, 2, 3];
  } finally {
    log.push("closed");
  }
}
assertEqual(await Array.fromAsync(pages()), [1, 2, 3]);
assertEqual(await Array.fromAsync(pages(), async (page, i) => page * 10 + i), [10, 21, 32]);
assertEqual(await Array.fromAsync(new Set([Promise.resolve("a"), "b"])), ["a", "b"]);
assertEqual(await Array.fromAsync({ length: 2, 0: Promise.resolve(7) }), [7, undefined]);
assertEqual(await Array.fromAsync([1], function () { return this; }, "self"), ["self"]);

class List extends Array {}
assertEqual(await List.fromAsync(pages()), List.of(1, 2, 3));

// It never throws, and closes the iterator before it rejects.
await assertRejects(TypeError, Array.fromAsync(undefined));
await assertRejects(TypeError, Array.fromAsync([], "no function"));
await assertRejects(RangeError, Array.fromAsync([Promise.reject(new RangeError())]));
const log = [];
await assertRejects(RangeError, Array.fromAsync(pages(log), async () => { throw new RangeError(); }));
assertEqual(log, ["closed"]);
