const log = [];
const take = () => log.splice(0).join(" ");

outer: for (let i = 0; i < 3; i++) {
  inner: for (const j of [0, 1, 2]) {
    try {
      if (j === 1) continue outer;
      if (i === 2) break outer;
    } finally {
      log.push(`${i}${j}`);
    }
  }
}
block: { log.push("in"); break block; }
do log.push("once"); while (false);
assertEqual(take(), "00 01 10 11 20 in once");

assertEqual((() => { let a = 1; try { return a; } finally { a = 2; } })(), 1);
assertEqual((() => { try { throw 1; } finally { return 2; } })(), 2);
assertEqual((() => { for (;;) try { return 1; } finally { break; } return 3; })(), 3);
assertEqual((() => { try { try { return 1; } finally { log.push("a"); } } finally { log.push("b"); } })(), 1);
assertEqual(take(), "a b");

const noisy = (name, close = () => ({})) => ({
  [Symbol.iterator]: () => ({ next: () => ({ value: name }), return() { log.push(name); return close(); } }),
});
(() => { for (const a of noisy("a")) for (const b of noisy("b")) return; })();
const refuse = () => { throw new RangeError(); };
assertThrows(RangeError, () => { for (const c of noisy("c", refuse)) try { break; } catch { log.push("caught"); } });
assertThrows(TypeError, () => { for (const d of noisy("d", refuse)) null.x; });
assertEqual(take(), "b a c d");

const child = Object.create({ inherited: 1, hidden: 1 }, { hidden: { value: 1 } });
Object.assign(child, { b: 1, gone: 1, 2: 1 });
for (const key in child) { log.push(key); delete child.gone; }
for (const key in "ab") log.push(key);
for (const key in null) log.push(key);
assertEqual(take(), "2 b inherited 0 1");

function name(n) {
  switch (n) {
    case 8: case 1: return "one";
    default: return "other";
    case 2: log.push("falls");
    case 3: return "three";
    case 1: return "never";
    case 0: return "zero";
    case 5: case 6: case 7: return "many";
  }
}
assertEqual([1, 8, 2, -0, 6, 4, 1.5, "1", NaN, 0.5 + 0.5].map(name),
            ["one", "one", "three", "zero", "many", "other", "other", "other", "other", "one"]);
assertEqual(take(), "falls");
