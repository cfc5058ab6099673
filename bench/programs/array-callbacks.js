// map, filter, reduce and their relatives.
"use strict";
const SIZE = 50000;
const numbers = Array.from({ length: SIZE }, (_, i) => (i * 7919) % 1000);
let sum = 0;
for (let round = 0; round < 15; round++) {
  sum += numbers
    .map((n) => n + round)
    .filter((n) => n % 3 === 0)
    .reduce((total, n) => total + n, 0);
  sum += numbers.findLastIndex((n) => n < 0) + Number(numbers.every((n) => n >= 0));
}
console.log(sum);
