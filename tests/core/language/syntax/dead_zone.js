const early = (body) => assertThrows(ReferenceError, body);
early(() => { a; let a; });
early(() => { a = 1; let a; });
early(() => { a = 1; const a = 2; });
early(() => { typeof a; const a = 1; });
early(() => { let a = a; });
early(() => { const [a = b, b] = []; });
early(() => { f(); const a = 1; function f() { return a; } });
early(() => { const a = (() => a)(); });
early(() => { for (const a of [a]); });
early(() => { for (let i = 0; i < 2; i++) { if (i) a; let a = 1; } });
early(() => { switch (1) { case 0: let a = 1; case 1: a; } });
early(() => { switch (1) { case 0: const a = 1; case 1: (() => a)(); } });
early(() => ((a = b, b) => {})());
early(() => { class A extends A {} });
early(() => { class A { [A]() {} } });
early(() => { const B = class { static self = B; }; });
assertThrows(TypeError, () => { const a = 1; a++; }, "constant");

const later = () => value;
early(later);
const value = 1;
assertEqual(later(), 1);
for (let i = 0; i < 2; i++) {
  let fresh;
  assertEqual(fresh, undefined);
  fresh = i;
}
assertEqual(unset, undefined);
var unset = 1;
