const later = (value) => Promise.resolve().then(() => {}).then(() => value);
const fail = (message) => Promise.reject(new RangeError(message));
const twice = { then: (resolve) => (resolve("once"), resolve("twice")) };

assertEqual(await Promise.all([later(1), 2, twice]), [1, 2, "once"]);
assertEqual(await Promise.all([]), []);
await assertRejects(RangeError, Promise.all([later(1), fail("first"), fail("second")]), "first");
await assertRejects(TypeError, Promise.all(5));
assertEqual(await Promise.allSettled([later(1), Promise.reject(2)]), [
  { status: "fulfilled", value: 1 },
  { status: "rejected", reason: 2 },
]);
assertEqual(await Promise.any([fail("no"), later("yes")]), "yes");
const all = await assertRejects(AggregateError, Promise.any([Promise.reject(1), Promise.reject(2)]));
assertEqual(all.errors, [1, 2]);
await assertRejects(AggregateError, Promise.any([]));
assertEqual(await Promise.race([later("slow"), "fast"]), "fast");

assertEqual(await later(1).finally(() => 2), 1);
await assertRejects(RangeError, later(1).finally(() => fail("instead")), "instead");
assertEqual(await Promise.try((a, b) => a + b, 1, 2), 3);
await assertRejects(TypeError, new Promise(() => null.x));
const { promise, resolve, reject } = Promise.withResolvers();
resolve(later("kept"));
reject("ignored");
assertEqual(await promise, "kept");

// A promise with a `then` of its own is asked through it, and may answer more than once.
let answer;
const odd = Object.assign(Promise.resolve(), { then: (handler) => (answer = handler)("mine") });
const results = await Promise.all([odd]);
assertEqual(results.splice(0), ["mine"]);
answer("again");
assertEqual(results, []);

class Task extends Promise {}
const derived = Task.all([1]).then(([x]) => x + 1);
assertEqual([derived instanceof Task, await derived], [true, 2]);
