// An exception leaves a built-in the same way whether script or another built-in called it.
const thrown = new RangeError("thrown");
const fail = () => {
  throw thrown;
};
const walks = ["every", "filter", "find", "findIndex", "findLast", "findLastIndex", "forEach"];
const methods = [...walks, "map", "reduce", "reduceRight", "some"];

// [the built-in, its receiver, its arguments, the type of error]
const cases = [
  ...[...methods, "flatMap"].map((name) => [[][name], [1, 2], [fail], RangeError]),
  ...methods.map((name) => [Uint8Array.prototype[name], new Uint8Array(2), [fail], RangeError]),
  [Map.prototype.forEach, new Map([[1, 2]]), [fail], RangeError],
  [Set.prototype.forEach, new Set([1]), [fail], RangeError],
  [fail.call, fail, [], RangeError],
  [fail.apply, fail, [], RangeError],
  [fail.bind(null), null, [], RangeError],
  [fail.bind(null, 1), null, [], RangeError],
  [Reflect.apply, Reflect, [fail, null, []], RangeError],
  [JSON.parse, JSON, ['{"a": [1, "b'], SyntaxError],
  [JSON.parse, JSON, ['{"\\x": 1}', () => 1], SyntaxError],
  [decodeURIComponent, null, ["%"], URIError],
  [Date.prototype.toISOString, new Date(NaN), [], RangeError],
];

for (const [builtIn, receiver, values, type] of cases) {
  // Callers add arguments of their own, which must not be taken for optional ones.
  const bound = builtIn.bind(receiver, ...values, undefined, undefined);
  assertThrows(type, () => builtIn.apply(receiver, values));
  assertThrows(type, () => [2, 1].sort(bound));
  assertThrows(type, () => [1].map(bound));
  assertThrows(type, () => Object.defineProperty({}, "a", { get: bound }).a);
  assertThrows(type, () => `${{ toString: bound }}`);
  assertThrows(type, () => [...{ [Symbol.iterator]: () => ({ next: bound }) }]);
  await assertRejects(type, Promise.resolve().then(bound));
  await assertRejects(type, new Promise(bound));
}

// A handler in the calling function itself, which must not see the call's result register change.
let outcome = "unchanged";
for (const text of ["{", "nul", "-", "1.", "1e", "[1 2]", '"\\u12"', "1 1"]) {
  try {
    outcome = JSON.parse(text);
  } catch (error) {
    assert(error instanceof SyntaxError);
  }
}
for (const value of [null, {}]) {
  try {
    outcome = value[outcome]();
  } catch (error) {
    assert(error instanceof TypeError);
  }
}
assertEqual(outcome, "unchanged");

class Link extends URL {}
assertThrows(TypeError, () => new URL("no scheme"), "Invalid URL");
assertThrows(TypeError, () => new Link("no scheme"), "Invalid URL");
assertThrows(TypeError, () => Reflect.construct(URL, ["no scheme"]), "Invalid URL");

let visits = 0;
assertThrows(RangeError, () => [1, 2, 3].forEach(() => ++visits === 2 && fail()));
assertEqual(visits, 2);
