// An array that is filled from its end, and a frozen one.
"use strict";
const SIZE = 200000;
const weights = Object.freeze([3, 1, 4, 1, 5, 9, 2, 6]);
const filled = [];
for (let i = SIZE - 1; i >= 0; i--) filled[i] = weights[i & 7];
let sum = 0;
for (let round = 0; round < 5; round++) {
  for (let i = 0; i < SIZE; i++) sum += filled[i] * weights[i & 7];
}
console.log(sum);
