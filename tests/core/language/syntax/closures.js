const call = (functions) => functions.map((f) => f());

let made = [];
for (let i = 0; i < 3; i++) made.push(() => i);
for (const n of [3, 4]) made.push(() => n);
for (let i = 5; i < 9; i++) { made.push(() => i); i++; }
for (var v = 0; v < 2; v++) made.push(() => v);
assertEqual(call(made), [0, 1, 2, 3, 4, 6, 8, 2, 2]);

made = [];
for (let i = 0, first = () => i; i < 2; i++) made.push(first);
for (let i = 0; i++ < 2; made.push(() => i));
for (let i = 0; i < 2; made.push(() => i), i++);
assertEqual(call(made), [0, 0, 2, 3, 1, 2]);

// A write counts wherever it stands, if it can run after the closure is made.
made = [];
let turns = 0;
while (turns++ < 2) made.push(() => turns);
let late = 0;
const [filled = late = 1] = (made.push(() => late), []);
let chosen = 0;
switch (1) {
  default: chosen = 7; break;
  case made.push(() => chosen):
}
assertEqual(call(made), [3, 3, 1, 7]);

function counter(count = 0) {
  return [() => ++count, () => () => count];
}
const [increment, reader] = counter();
const read = reader();
increment();
assertEqual(read(), 1);

let renamed = function () { return renamed; };
const before = renamed;
renamed = "other";
assertEqual(before(), "other");
const isEven = (n) => n === 0 || isOdd(n - 1);
const isOdd = (n) => n !== 0 && [n - 1].every((m) => isEven(m) && isOdd !== null);
assert(isEven(4) && !isEven(3));
assertThrows(TypeError, function own() { own = 1; });

assertEqual(hoisted(), "second");
function hoisted() { return "first"; }
function hoisted() { return helper(); }
function helper() { return "second"; }
{
  assertEqual(inner(), 1);
  function inner() { return 1; }
}
assertEqual(typeof inner, "undefined");
