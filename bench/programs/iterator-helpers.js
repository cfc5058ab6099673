// Lazy pipelines over built-in iterators.
"use strict";
const SIZE = 100000;
const numbers = Array.from({ length: SIZE }, (_, i) => i);
let sum = 0;
for (let round = 0; round < 5; round++) {
  sum += numbers
    .values()
    .drop(round)
    .filter((n) => n % 2 === 0)
    .map((n) => n * 3)
    .toArray().length;
  for (const [index, n] of numbers.entries()) sum += index ^ n ^ 1;
}
console.log(sum);
