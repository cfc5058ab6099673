// An object used as a map, with deletes.
"use strict";
const SIZE = 300000;
const open = {};
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  open[`id${i}`] = i;
  const old = `id${i - 2000}`;
  if (old in open) {
    sum += open[old];
    delete open[old];
  }
}
console.log(sum, Object.keys(open).length);
