const tag = Symbol("tag");
const record = { b: 1, 2: "two", a: 2, [tag]: 3, get c() { return 4; } };
assertEqual(Object.keys(record), ["2", "b", "a", "c"]);
assertEqual(Object.values(record), ["two", 1, 2, 4]);
assertEqual(Object.entries("ab"), [["0", "a"], ["1", "b"]]);
assertEqual(Reflect.ownKeys(record), ["2", "b", "a", "c", tag]);
assertEqual(Object.getOwnPropertyNames([7]), ["0", "length"]);
assertEqual(Object.assign({}, null, record)[tag], 3);
assertThrows(TypeError, () => Object.keys(null));

// A setter of the target changes the source.
const source = { first: 1, second: 2, third: 3 };
const target = { set first(_) { delete source.second; source.third = 30; } };
assertEqual(Object.entries(Object.assign(target, source)), [["first", undefined], ["third", 30]]);

const parsed = Object.fromEntries([["__proto__", 1], ["x", 2]]);
assertEqual([Object.keys(parsed), Object.getPrototypeOf(parsed)], [["__proto__", "x"], Object.prototype]);
const groups = Object.groupBy([1, 2, 3], (x) => (x > 1 ? "toString" : "small"));
assertEqual([Object.getPrototypeOf(groups), { ...groups }], [null, { small: [1], toString: [2, 3] }]);

const made = Object.create(record, { hidden: { value: 1 } });
assertEqual(Object.getOwnPropertyDescriptors(made), {
  hidden: { value: 1, writable: false, enumerable: false, configurable: false },
});
assertEqual([made.__proto__ === record, record.isPrototypeOf(made), Object.hasOwn(made, "a")], [true, true, false]);
assertThrows(TypeError, () => Object.setPrototypeOf(record, made));
assertThrows(TypeError, () => Object.defineProperties(made, { good: { value: 1 }, bad: { get: 1 } }));
assert(!("good" in made), "no property is defined if a descriptor is bad");

const sealed = Object.seal({ x: 1 });
sealed.x = 2;
assertEqual([Object.isSealed(sealed), Object.isFrozen(sealed)], [true, false]);
assertEqual([Object.isFrozen(Object.freeze(sealed)), Reflect.set(sealed, "x", 3), sealed.x], [true, false, 2]);

const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);
assertEqual(
  [null, [], tagOf, 1, "", new TypeError(), new Map(), tag, new Date(0), /a/].map(tagOf),
  ["Null", "Array", "Function", "Number", "String", "Error", "Map", "Symbol", "Date", "RegExp"],
);

assertEqual(Reflect.get({ get who() { return this; } }, "who", 5), 5);
assert(Reflect.construct(Object, [], Array) instanceof Array);
assertEqual([Symbol.for("k") === Symbol.for("k"), Symbol.keyFor(tag), tag.toString()], [true, undefined, "Symbol(tag)"]);
