// Dynamic programming over nested arrays.
"use strict";
const SIZE = 2000;
const left = Array.from({ length: SIZE }, (_, i) => "acgt"[(i * i) % 7 % 4]).join("");
const right = "gattaca".repeat(80);
const grid = Array.from({ length: SIZE + 1 }, () => new Array(right.length + 1).fill(0));
for (let i = 1; i <= SIZE; i++) {
  for (let j = 1; j <= right.length; j++) {
    const same = left[i - 1] === right[j - 1];
    grid[i][j] = same ? grid[i - 1][j - 1] + 1 : Math.max(grid[i - 1][j], grid[i][j - 1]);
  }
}
console.log(grid[SIZE][right.length]);
