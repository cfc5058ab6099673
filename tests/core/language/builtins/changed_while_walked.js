// Script runs in the middle of a built-in, and changes the collection that the built-in is walking.
// Each walk meets each change. Its number is a digest of all that script then sees, as Node 26
// gives it: this file and prelude.js, joined, run there too.

let touch; // Makes the change, on one of its calls.
let seen;

class Item {
  constructor(id) { this.id = id; }
  valueOf() { return touch(), this.id; }
  toString() { return touch(), `i${this.id}`; }
  toLocaleString() { return touch(), `l${this.id}`; }
  toJSON() { return touch(), this.id; }
}
const items = (count, first = 0) => Array.from({ length: count }, (_, i) => new Item(first + i));
const number = (value) => new Item(value);
const trap = (key, value) => ({ get [key]() { return touch(), value; } });
const visit = (result) => (...operands) => (seen.push(show(operands[0])), touch(), result ?? operands[0]);
const descending = (a, b) => (touch(), (b.id ?? b) - (a.id ?? a));
const setLike = (keys) => ({ size: keys.length, has: visit(true), keys: () => keys.values().map(visit()) });
const species = (object, make) =>
  Object.assign(object, { constructor: { [Symbol.species]: function (...a) { return touch(), make(...a); } } });

function show(value) {
  if (Object(value) !== value) return String(value);
  if (value instanceof Item) return `#${value.id}`;
  if (value instanceof ArrayBuffer) return show(new Uint8Array(value));
  if (Symbol.iterator in value && !Array.isArray(value)) return show([...value]);
  return `${value.length}{${Object.keys(value).map((key) => `${key}:${show(value[key])}`)}}`;
}

const ARRAYS = {
  make: () => items(6),
  changes: [
    (a) => (a.length = 0),
    (a) => a.splice(0, 3),
    (a) => a.push(...items(12, 50)),
    (a) => (delete a[4], a.unshift(number(9))),
    (a) => ((a[1e6] = 0), (a.length = 3)),
    (a) => Object.freeze(a),
    (a) => (delete a[4], (a[5] = 8)),
  ],
  walks: [
    [765446, (a) => a.at(number(4))],
    [940891, (a) => a.concat(trap(Symbol.isConcatSpreadable, false), a)],
    [589546, (a) => a.copyWithin(number(1), number(0), number(5))],
    [498082, (a) => a.every(visit(true))],
    [624335, (a) => a.fill(7, number(1), number(5))],
    [398387, (a) => a.filter(visit(true))],
    [344531, (a) => [a.findIndex(visit(false)), a.findLastIndex(visit(false))]],
    [385925, (a) => a.flat(number(1))],
    [408131, (a) => a.flatMap(visit(a))],
    [326897, (a) => [a.indexOf(a[5], number(0)), a.includes(undefined, number(0))]],
    [411478, (a) => a.lastIndexOf(a[1], number(5))],
    [683048, (a) => a.join(number(0))],
    [545810, (a) => a.toLocaleString()],
    [333873, (a) => a.map(visit())],
    [398387, (a) => a.reduce((all, item) => [...all, visit()(item)], [])],
    [57671, (a) => a.slice(number(1), number(5))],
    [934500, (a) => species(a, () => []).slice(1)],
    [799658, (a) => species(a, () => []).splice(1, 4)],
    [934574, (a) => a.splice(number(1), number(3), 7, 8)],
    [407819, (a) => a.sort(descending)],
    [39613, (a) => a.toSorted()],
    [484457, (a) => a.toSpliced(number(1), number(2), 7)],
    [151593, (a) => a.with(number(4), 7)],
    [787370, (a) => (a.length = number(4))],
    [225283, (a) => Array.from(a, visit())],
    [225283, (a) => a.values().map(visit()).toArray()],
    [436298, (a) => { for (const item of a) visit()(item); }],
    [901858, (a) => { const [first, , , , , , ...rest] = a.entries().map(visit()); return [first, rest]; }],
    [865347, (a) => Object.groupBy(a, visit("key"))],
    [257034, (a) => Math.max(...a)],
    [756841, (a) => String.fromCharCode.apply(null, a)],
    [297165, (a) => String.raw({ raw: a }, 1, 2)],
    [885070, (a) => Float64Array.from(a)],
    [885070, (a) => new Int32Array(a)],
    [851063, (a) => { const target = new Uint8Array(30); target.set(a); return target; }],
    [533182, (a) => JSON.stringify(a)],
    [630824, (a) => JSON.stringify({ 1: 1, 5: 5 }, a.fill(Object.assign(new String(), { toString: () => (touch(), "5") })))],
    [608260, (a) => structuredClone(a.fill(trap("id", 1), 1, 4))],
    [263552, (a) => Object.fromEntries(a.fill(trap(0, "key")))],
    [115888, (a) => new Map(a.fill(trap(0, "key")))],
    [984363, (a) => new (class extends Set { add(item) { return super.add(visit()(item)); } })(a)],
    [800855, (a) => void Promise.all(a.fill({ get then() { visit()(0); } }))],
    [706191, (a) => new AggregateError(a, number(0)).errors],
  ],
};

const OBJECTS = {
  make: () => ({ a: number(1), get b() { return touch(), 2; }, c: number(3), get d() { return touch(), 4; }, e: 5 }),
  changes: [
    (o) => Object.keys(o).forEach((key) => delete o[key]),
    (o) => (delete o.c, delete o.e, (o.c = 9)),
    (o) => items(12).forEach(({ id }) => (o[`k${id}`] = id)),
    (o) => Object.defineProperty(o, "e", { enumerable: false }),
    (o) => Object.defineProperty(o, "e", { get: () => 8 }),
  ],
  walks: [
    [414792, (o) => Object.entries(o)],
    [870560, (o) => Object.values(o)],
    [275231, (o) => Object.assign({}, o)],
    [275231, (o) => ({ ...o })],
    [215653, ({ a, ...rest }) => rest],
    [200610, (o) => JSON.stringify(o)],
    [704136, (o) => JSON.stringify(o, visit(), 1)],
    [59722, (o) => JSON.parse('{"x":1,"y":2}', function (key, value) { if (key === "x") this.y = o; return touch(), value; })],
    [707581, (o) => structuredClone(o)],
    [864023, (o) => String(new URLSearchParams(o))],
  ],
};

// With no accessor of its own, an object takes the built-ins' fast paths.
const RECORDS = {
  make: () => ({ a: Object.assign(number(1), { inner: trap("id", 1) }), c: number(3), d: [trap("id", 4)], e: 5 }),
  changes: [...OBJECTS.changes, (o) => (o.e = 6)],
  walks: [
    [982775, (o) => JSON.stringify(o)],
    [758505, (o) => structuredClone(o)],
    [241056, (o) => Object.assign({ set a(_) { touch(); } }, o)],
    [3012, (o) => { for (const key in o) visit()(key); }],
  ],
};

const add = (c, item) => (c instanceof Map ? c.set(item, item) : c.add(item));
const KEYED_CHANGES = [
  (c) => c.clear(),
  (c) => [...c.keys()].slice(0, 5).forEach((key) => c.delete(key)),
  (c) => items(12, 50).forEach((item) => add(c, item)),
  (c) => [...c.keys()].forEach((key) => (c.delete(key), add(c, key))),
];

const MAPS = {
  make: () => new Map(items(6).map((item) => [item, trap("id", item.id)])),
  changes: KEYED_CHANGES,
  walks: [
    [656374, (m) => m.forEach((_, key) => visit()(key))],
    [188483, (m) => Array.from(m.keys(), visit())],
    [153963, (m) => Object.fromEntries(m)],
    [818651, (m) => Map.groupBy(m.keys(), visit(1))],
    [335208, (m) => structuredClone(m)],
  ],
};

const SETS = {
  make: () => new Set(items(6)),
  changes: KEYED_CHANGES,
  walks: [
    [966571, (s) => s.forEach(visit())],
    [126485, (s) => Uint8Array.from(s)],
    [474927, (s) => s.union(setLike(items(3)))],
    [925004, (s) => s.intersection(setLike(items(9)))],
    [365184, (s) => s.intersection(setLike([...s].slice(2)))],
    [11544, (s) => s.difference(setLike(items(9)))],
    [886929, (s) => s.symmetricDifference(setLike([...s].slice(2)))],
    [267127, (s) => s.isSubsetOf(setLike(items(9)))],
    [385065, (s) => s.isSupersetOf(setLike([...s].slice(2)))],
    [267127, (s) => s.isDisjointFrom({ ...setLike(items(9)), has: visit(false) })],
  ],
};

// A buffer can be neither resized nor detached, so only its bytes can change.
const BUFFERS = {
  make: () => Uint16Array.of(3, 1, 4, 1, 5, 9),
  changes: [(t) => t.fill(7), (t) => new Uint8Array(t.buffer).reverse()],
  walks: [
    [295533, (t) => t.map(visit())],
    [295533, (t) => t.filter(visit(true))],
    [23561, (t) => t.toSorted(descending)],
    [558363, (t) => t.sort(descending)],
    [213487, (t) => t.set(items(4), number(1))],
    [438038, (t) => t.fill(number(2), number(1), number(3))],
    [747944, (t) => t.copyWithin(number(0), number(2), number(5))],
    [187804, (t) => t.with(number(1), number(2))],
    [486204, (t) => [t.join(number(0)), t.indexOf(7, number(0))]],
    [529146, (t) => species(t, () => new Uint16Array(t.buffer, 2)).slice(0, 4)],
    [847988, (t) => species(t, () => new Uint16Array(1)).map(visit())],
    [275276, (t) => t.buffer.slice(number(2), number(8))],
    [565996, (t) => new DataView(t.buffer).setUint32(number(1), number(2))],
  ],
};

const QUERIES = {
  make: () => new URLSearchParams("a=1&b=2&a=3&c=4"),
  changes: [(q) => ["a", "b"].forEach((key) => q.delete(key)), (q) => q.sort(), (q) => items(12).forEach(({ id }) => q.append("z", id))],
  walks: [
    [569071, (q) => q.forEach(visit())],
    [414505, (q) => Array.from(q, visit())],
    [714623, (q) => q.set(number(0), number(1))],
  ],
};

function outcome(subject, walk, change, touchesBefore) {
  touch = () => touchesBefore-- === 0 && change(subject);
  seen = [];
  let result;
  try {
    result = walk(subject);
  } catch (error) {
    result = error.name;
  }
  const wasChanged = touchesBefore < 0;
  touch = () => {};
  return { wasChanged, text: `${seen} ${show(result)} ${show(subject)}` };
}

for (const { make, changes, walks } of [ARRAYS, OBJECTS, RECORDS, MAPS, SETS, BUFFERS, QUERIES]) {
  for (const [expected, walk] of walks) {
    let digest = 0;
    for (const change of changes) {
      for (const touchesBefore of [0, 2]) {
        const { wasChanged, text } = outcome(make(), walk, change, touchesBefore);
        assert(wasChanged || touchesBefore > 0, `${walk} ran no script`);
        for (let i = 0; i < text.length; i++) digest = (digest * 31 + text.charCodeAt(i)) % 999983;
      }
    }
    assertEqual(digest, expected, String(walk));
  }
}
