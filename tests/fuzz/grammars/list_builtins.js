// Returns the rules of sandscript.txt that name built-ins, so that a new one is fuzzed as it comes.

const receivers = {
  array: [[], "@array@"],
  typed: [new Uint8Array(1), "@typed@"],
  buffer: [new ArrayBuffer(1), "buffer"],
  view: [new DataView(new ArrayBuffer(1)), "view"],
  map: [new Map(), "map"],
  set: [new Set(), "set"],
  weak: [new WeakMap(), "weak"],
  string: ["", "@string@"],
  regexp: [/a/, "@regexp@"],
  iterator: [[].values(), "@iterator@"],
  generator: [(function* () {})(), "generator"],
  stream: [(async function* () {})(), "stream"],
  promise: [Promise.resolve(), "promise"],
  number: [0, "(@number@)"],
  bigint: [0n, "(@bigint@)"],
  date: [new Date(0), "date"],
  function: [() => {}, "(@function@)"],
  url: [new URL("http://a.example"), "url"],
  params: [new URLSearchParams(), "params"],
  encoder: [new TextEncoder(), "new TextEncoder()"],
  decoder: [new TextDecoder(), "decoder"],
};
const namespaces = { Object, Reflect, Array, Uint8Array, String, Number, BigInt, Math, JSON, Date,
  Promise, Map, Symbol, Iterator, RegExp, ArrayBuffer, URL, Error, console };

const accessOf = (key) => (typeof key === "string" ? `.${key}` : `[${key.description}]`);

function* members(object, last) {
  for (; object !== last; object = Object.getPrototypeOf(object)) {
    for (const key of Reflect.ownKeys(object)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(object, key);
      if (key !== "constructor" && (typeof value === "function" || get)) {
        yield { access: accessOf(key), get, set };
      }
    }
  }
}

const lines = [];
for (const [name, [sample, receiver]] of Object.entries(receivers)) {
  lines.push("@member", `@${name}_member@`, `@${name}_member`);
  for (const { access, get, set } of members(Object.getPrototypeOf(sample), Object.prototype)) {
    if (set) lines.push(`(${receiver}${access} = @argument@)`);
    lines.push(get ? receiver + access : `${receiver}${access}(@arguments@)`);
    if (!get && name === "array") {
      lines.push("@borrowed", `[]${access}.call(@object@, @arguments@)`, "@array_member");
    }
  }
}
for (const [name, object] of Object.entries(namespaces)) {
  lines.push("@static", `@${name}_static@`, `@${name}_static`, `${name}.name`);
  for (const { access, get } of members(object, Object.getPrototypeOf(object))) {
    if (!get) lines.push(`${name}${access}(@static_arguments@)`);
  }
}
return lines.join("\n");
