// Recursive descent over a tree of sums.
"use strict";
const SIZE = 30;
const paths = (rows, columns) =>
  rows === 0 || columns === 0 ? 1 : paths(rows - 1, columns) + paths(rows, columns - 1);
let sum = 0;
for (let i = 0; i < SIZE; i++) sum += paths(9, 9);
console.log(sum);
