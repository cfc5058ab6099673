// The functions of Math.
"use strict";
const SIZE = 400000;
let sum = 0;
for (let i = 1; i < SIZE; i++) {
  sum += Math.round(Math.sin(i) * 10) + Math.floor(Math.log(i)) + Math.min(i, 7, Math.abs(-i));
  sum += Math.trunc(Math.hypot(i, 3)) % 5 + Math.sign(i - 9) + (i % 9) ** 2;
}
console.log(sum);
