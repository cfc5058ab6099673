function all(a, b = a + 1, { c } = { c: b * 2 }, ...rest) { return [a, b, c, rest, arguments.length]; }
assertEqual(all(1), [1, 2, 4, [], 1]);
assertEqual(all(...[1, null], { c: 3 }, 4, 5), [1, null, 3, [4, 5], 5]);
assertEqual(all.length, 1);
assertEqual(((a, f = () => a) => { var a = a + 1; return [a, f()]; })(1), [2, 1]);
assertEqual((function (a) { a = 2; return (() => arguments[0])(); })(1), 1);
assertEqual((function () { return (() => () => this)()(); }).call(5), 5);
function Target() { return { target: (() => new.target)() }; }
assert(new Target().target === Target && Target().target === undefined);
assertEqual([this, new.target, arguments.length], [undefined, undefined, 0]);
assertThrows(TypeError, () => new (() => {})());
assertThrows(TypeError, () => new ({ m() {} }).m());
assertThrows(TypeError, () => all.nothing(), "all.nothing is not a function");
assertThrows(RangeError, function deeper() { deeper(); });

const key = Symbol("k");
let assigned, wrapped;
assigned = () => {};
(wrapped) = () => {};
const { fallback = class {} } = {};
const holder = { plain: function () {}, [key]() {}, 1: () => {}, get g() {}, ["c"]: class {}, own: function mine() {} };
assertEqual([assigned, wrapped, fallback, holder.plain, holder[key], holder[1], holder.c, holder.own].map((f) => f.name),
            ["assigned", "", "fallback", "plain", "[k]", "1", "c", "mine"]);
assertEqual(Object.getOwnPropertyDescriptor(holder, "g").get.name, "get g");
assertEqual([String((a) => a /* é */ + 1), String(class A { m() {} })], ["(a) => a /* é */ + 1", "class A { m() {} }"]);
