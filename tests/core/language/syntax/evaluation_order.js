// An operand is read where it stands, even if its variable changes before the operation.
let a = 1;
assertEqual(a + (a = 10), 11);
assertEqual((a = 1) + (a = 2), 3);
assertEqual([a, a++, a, (0, a), ++a], [2, 2, 3, 3, 4]);
assertEqual({ x: a, y: a = 0 }, { x: 4, y: 0 });
a += a = 5;
assertEqual(a, 5);
a = a++;
assertEqual(a, 5);
assertEqual(a < (a = 9), true);
assertEqual(`${a}${a = 1}`, "91");
let f = (x) => "first " + x;
assertEqual(f(f = () => "second").slice(0, 5), "first");
let o = { n: 0 };
const original = o;
o.n = (o = { n: 1 }).n + 1;
assertEqual([original.n, o.n], [2, 1]);
let i = 0;
const cells = [0, 0];
cells[i] = i = 1;
assertEqual(cells, [1, 0]);
switch (i) {
  case (i = 2, 1): break;
  default: assert(false);
}

// A variable keeps its value until the whole right side has succeeded.
let kept = "old";
const fail = () => { throw new RangeError(); };
try { kept = [1, ...fail()]; } catch {}
try { kept = { a: 1, [fail()]: 2 }; } catch {}
try { kept = true && fail(); } catch {}
try { kept = Object.freeze({}).x = 1; } catch {}
assertEqual(kept, "old");
kept = null ?? [kept, ...[kept]];
assertEqual(kept, ["old", "old"]);

let text = "5";
assertEqual([text++, text], [5, 6]);
const counts = { n: 1n };
assertEqual([counts.n--, --counts.n], [1n, -1n]);
const frozen = Object.freeze({ set: 1 });
assertEqual([frozen.set ||= fail(), frozen.set ??= fail(), frozen.unset &&= fail()], [1, 1, undefined]);

const none = null;
const owner = { self() { return this; } };
assertEqual([none?.a.b(fail()), none?.[fail()], none?.(fail()), delete none?.a], [undefined, undefined, undefined, true]);
assert(owner?.self() === owner && owner.self?.() === owner && (owner?.self)() === owner);
assertEqual((0, owner.self)(), undefined);
assertThrows(TypeError, () => (none?.a).b);
assertThrows(TypeError, () => delete frozen.set);
assertEqual([typeof missing, typeof none, void fail], ["undefined", "object", undefined]);
assertThrows(ReferenceError, () => { missing = 1; }, "missing");
