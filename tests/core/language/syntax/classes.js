class Shape {
  static count = 0;
  static #secret = "s";
  static { this.ready = Shape.#secret; }
  #sides;
  label = `shape ${Shape.count++}`;
  constructor(sides) { this.#sides = sides; }
  get #double() { return this.#sides * 2; }
  set #double(n) { this.#sides = n / 2; }
  #grow() { this.#double += 2; return this; }
  grown() { return this.#grow().#sides; }
  replaceMethod() { this.#grow = null; }
  static has(value) { return #sides in value; }
  static create() { return new this(1); }
}
class Square extends Shape {
  describe = () => super.grown();
  constructor() { const start = () => super(4); start(); this.made = new.target.name; }
  grown() { return super.grown() * 10; }
  static create() { return super.create(); }
}
class Tile extends Square {}
const tile = Tile.create();
assertEqual(Object.keys(tile), ["label", "describe", "made"]);
assertEqual([tile.grown(), tile.describe(), tile.made, Shape.ready, tile.describe.name], [50, 6, "Tile", "s", "describe"]);
assertEqual([Shape.has(tile), Shape.has({}), Object.keys(Shape.prototype)], [true, false, []]);
assertEqual(Object.getOwnPropertyNames(Tile), ["length", "name", "prototype"]);
assertThrows(TypeError, () => Shape.prototype.grown.call({}));
assertThrows(TypeError, () => tile.replaceMethod());
assertThrows(TypeError, () => Shape());
assertThrows(TypeError, () => class extends (() => {}) {});
assertThrows(TypeError, () => new (class extends null {})());
assertThrows(TypeError, () => { class A { static { A = 1; } } });

const derived = (body) => new (class extends Object { constructor() { return body(() => super(), () => this); } })();
assertThrows(ReferenceError, () => derived(() => {}));
assertThrows(ReferenceError, () => derived((start, self) => self()));
assertThrows(ReferenceError, () => derived((start) => { start(); start(); }));
assertThrows(TypeError, () => derived(() => 1));
assertEqual(derived(() => [1]), [1]);
assertThrows(TypeError, () => new (class extends Object { constructor() { try { return 1; } catch { return {}; } } })());

// Keys are evaluated once, in order, and each evaluation of a class has its own private names.
let n = 0;
const make = () => class { #own; [`k${n++}`] = n; static [`k${n++}`]() {} static owns(o) { return #own in o; } };
const [First, Second] = [make(), make()];
assertEqual([{ ...new First() }, { ...new Second() }, First.k1.name], [{ k0: 4 }, { k2: 4 }, "k1"]);
assert(First.owns(new First()) && !First.owns(new Second()));

class Failure extends Error { name = "Failure"; }
assert(new Failure("m") instanceof Failure && String(new Failure("m")) === "Failure: m");
const literal = { __proto__: { who() { return this.id; } }, id: 1, who() { super.id = 2; return super.who(); } };
assertEqual(literal.who(), 2);
