// Rest parameters, spread arguments, defaults and `arguments`.
"use strict";
const SIZE = 300000;
const total = (first = 0, ...others) => others.reduce((sum, n) => sum + n, first);
function count() {
  return arguments.length + arguments[0];
}
let sum = 0;
for (let i = 0; i < SIZE; i++) sum += total(...[i, 1, 2], 3) + total() + count(i, 1);
console.log(sum);
