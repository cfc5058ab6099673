// Makes the calls that builtin_cases.cc asks for, on any built-in function.

const count = (length, make) => Array.from({ length }, (_, i) => make(i));
const scattered = (i) => (i * 7919) % 1000003;

// Each fills up to half of the default quota, so that there is room for a copy; those named
// "longest" fill nearly all. The kind says which receivers can be made of it.
const large = {
  text: ["string", () => "a".repeat(2.4e7)],
  longest_text: ["string", () => "a".repeat(6e7)],
  wide_text: ["string", () => 'İß😀\n"%\ud800ǆ'.repeat(6e5)],
  separated_text: ["string", () => "a=1&/.%41,".repeat(1e6)],
  spaces: ["string", () => " ".repeat(1.2e7)],
  digits: ["string", () => "1".repeat(4e5)],
  bigint: ["bigint", () => 3n ** 600000n],
  length: ["number", () => 5e6],
  magnitude: ["number", () => 1.7e308],
  numbers: ["array", () => new Array(3e6).fill(1).fill(2, 1e6)],
  longest_array: ["array", () => new Array(6e6).fill(1)],
  holes: ["array", () => new Array(3e6)],
  strings: ["array", () => count(4e5, (i) => "k" + scattered(i))],
  pairs: ["array", () => count(2e5, (i) => [{}, i])],
  array_like: ["array", () => ({ length: 1e6, raw: { length: 1e6 } })],
  object: ["object", () => Object.fromEntries(count(2e5, (i) => ["k" + i, small]))],
  map: ["map", () => new Map(count(2.5e5, (i) => [scattered(i), i]))],
  set: ["set", () => new Set(count(5e5, scattered))],
  floats: ["typed", () => new Float64Array(3e6).fill(1).fill(2, 1e6)],
  longest_bytes: ["typed", () => new Uint8Array(6e7)],
  buffer: ["buffer", () => new ArrayBuffer(2.8e7)],
};

// Made afresh for each case, which may change them.
const small = {
  text: () => "a",
  digit: () => "1",
  url: () => "http://a.example/",
  locale: () => "en-US",
  hint: () => "number",
  form: () => "NFD",
  one: () => 1,
  two: () => 2,
  last: () => -1,
  bigint: () => 1n,
  symbol: () => Symbol("a"),
  callback: () => () => 0,
  mapper: () => (value) => [value],
  class: () => class {},
  array: () => [1, 2],
  pairs: () => [[{}, 1]],
  object: () => ({}),
  template: () => ({ raw: ["a", "b"] }),
  pattern: () => /a/g,
  set: () => new Set([1]),
  bytes: () => new Uint8Array(2),
  buffer: () => new ArrayBuffer(16),
  // Shows that a place takes only a primitive, so that large objects need not be tried there.
  spy: () => ({
    [Symbol.toPrimitive]() {
      throw small.spy;
    },
  }),
};

const same = (value) => value;
const values = (collection) => collection.values();
const shortened = (text) => text.slice(0, 4e4); // Within the limits on patterns and URLs.
const named = (name) => Object.defineProperty(() => {}, "name", { value: name });
function* generate(value) {
  for (;;) yield value;
}
async function* generateLater(value) {
  yield value;
}

// For each prototype: a small receiver, and how to make one of each kind of large value.
const receivers = [
  [Object.prototype, () => ({}), { string: Object, array: same, object: same, typed: same }],
  [Function.prototype, () => function () {}, { string: named }],
  [Array.prototype, () => [1, 2], { array: same }],
  [String.prototype, () => "ab", { string: same }],
  [Number.prototype, () => 1.5, { number: same }],
  [Boolean.prototype, () => true],
  [BigInt.prototype, () => 1n, { bigint: same }],
  [Symbol.prototype, small.symbol, { string: Symbol }],
  [Promise.prototype, () => Promise.resolve()],
  [Error.prototype, () => new Error("a"), { string: Error }],
  [DOMException.prototype, () => new DOMException(), { string: (x) => new DOMException(x, x) }],
  [Iterator.prototype, () => [1, 2].values(), { array: (x) => [].values.call(x) }],
  [Map.prototype, () => new Map([[1, 1]]), { map: same }],
  [Set.prototype, small.set, { set: same }],
  [WeakMap.prototype, () => new WeakMap()],
  [WeakSet.prototype, () => new WeakSet()],
  [RegExp.prototype, small.pattern, { string: (x) => new RegExp(shortened(x), "dgi") }],
  [Date.prototype, () => new Date(8e15)],
  [ArrayBuffer.prototype, small.buffer, { buffer: same }],
  [DataView.prototype, () => new DataView(small.buffer()), { buffer: (x) => new DataView(x) }],
  [Object.getPrototypeOf(Uint8Array.prototype), small.bytes, { typed: same }],
  [Object.getPrototypeOf(Uint8Array), () => Uint8Array],
  [TextEncoder.prototype, () => new TextEncoder()],
  [TextDecoder.prototype, () => new TextDecoder()],
  [URL.prototype, () => new URL(small.url()), { string: (x) => new URL(shortened(x), small.url()) }],
  [
    URLSearchParams.prototype,
    () => new URLSearchParams("a=1"),
    { string: (x) => new URLSearchParams(x.slice(0, 2e6)) },
  ],
  [Object.getPrototypeOf(generate.prototype), generate],
  [Object.getPrototypeOf(generateLater.prototype), generateLater],
  ...[
    [() => [1].values(), { array: (x) => [].entries.call(x) }],
    [() => "a"[Symbol.iterator](), { string: (x) => x[Symbol.iterator]() }],
    [() => new Map([[1, 1]]).entries(), { map: values }],
    [() => small.set().values(), { set: values }],
    [() => "a".matchAll(/a/g), { string: (x) => x.matchAll(/b/g) }],
    [() => generate().map(same), { array: (x) => [].values.call(x).filter(small.callback()) }],
    [() => Iterator.from({ next: small.object })],
    [() => new URLSearchParams("a=1").entries()],
  ].map((row) => [Object.getPrototypeOf(row[0]()), ...row]),
];

// Every function that can be reached from the globals and from those prototypes.
function findBuiltIns() {
  const found = [];
  const queue = receivers.map(([prototype]) => prototype);
  queue.push(globalThis, Object.getPrototypeOf(async () => {}), Object.getPrototypeOf(generate));
  const seen = new Set([globalThis.mark, globalThis.echo, globalThis.drop, globalThis.later]);
  const functions = new Set(seen);
  for (const owner of queue) {
    if (Object(owner) !== owner || seen.has(owner)) continue;
    seen.add(owner);
    queue.push(Object.getPrototypeOf(owner));
    for (const key of Reflect.ownKeys(owner)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key);
      queue.push(value);
      for (const run of [value, get, set]) {
        if (typeof run !== "function" || functions.has(run)) continue;
        functions.add(run);
        const isClass = key === "constructor" && run === value;
        const row = isClass ? null : receivers.find((each) => each[0] === owner);
        const prefix = isClass ? "" : prefixOf(owner);
        const builtIn = { run, makeReceiver: row?.[1] ?? (() => owner), makers: row?.[2] ?? {} };
        found.push({ ...builtIn, name: prefix + run.name });
        if (run.prototype) found.push({ ...builtIn, name: "new " + run.name, constructs: true });
      }
    }
  }
  return found;
}

function prefixOf(owner) {
  if (owner === globalThis) return "";
  if (typeof owner === "function" && owner.name) return owner.name + ".";
  const own = (key) => Object.getOwnPropertyDescriptor(owner, key)?.value;
  const name = own("constructor")?.name ?? own(Symbol.toStringTag) ?? "Iterator";
  return globalThis[name] === owner ? name + "." : name + "#";
}

// Changes if a case has changed the value in a way that could spare the next one work.
function fingerprint(value) {
  if (Object(value) !== value) return [];
  const { length, size, byteLength, 0: first, 1: second, a } = value;
  const prototype = Object.getPrototypeOf(value);
  return [length, size, byteLength, first, second, a, prototype, Object.isExtensible(value)];
}

let held = null;

function largeValue(name) {
  const intact = held && fingerprint(held.value).every((part, i) => part === held.print[i]);
  if (!intact) {
    held = null;
    const value = large[name][1]();
    held = { value, print: fingerprint(value) };
  }
  return held.value;
}

function argumentsFor(request) {
  if (request.arguments[0] === "many") return new Array(1e6).fill(97);
  return request.arguments.map((name) => (name === "large" ? largeValue(request.large) : small[name]()));
}

// Marks when it is ready, and then after each batch of calls, whose sizes the replies give.
async function runCase({ run, constructs, makeReceiver, makers }, request) {
  const receiver = request.large_receiver
    ? makers[large[request.large][0]](largeValue(request.large))
    : makeReceiver();
  const list = argumentsFor(request);
  let outcome = "ready";
  for (let calls; (calls = mark(outcome)) > 0; ) {
    const firstTimer = setTimeout(same);
    for (let i = 0; i < calls; i++) {
      try {
        if (constructs) Reflect.construct(run, list);
        else Reflect.apply(run, receiver, list);
        outcome = "returned";
      } catch (error) {
        outcome = error === small.spy ? "spied" : "threw";
      }
    }
    await new Promise((resolve) => {
      for (let timer = setTimeout(resolve) - 1; timer >= firstTimer; timer--) clearTimeout(timer);
    });
  }
}

const builtIns = findBuiltIns();
if (!globalThis.mark) {
  const kinds = Object.entries(large).map(([name, [kind]]) => `${name}:${kind}`);
  const rows = builtIns.map(({ name, run, makers }) =>
    [name, run.name, run.length, Object.keys(makers).join(" ")].join("|"),
  );
  return [kinds.join(" "), ...rows].join("\n");
}
for (;;) {
  const request = mark();
  await runCase(builtIns[request.index], request);
}
