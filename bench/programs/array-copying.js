// slice, concat, splice, reverse, flat and the copying methods.
"use strict";
const SIZE = 60000;
const row = Array.from({ length: 24 }, (_, i) => i);
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const copy = row.slice(i % 8).concat(row, i);
  copy.splice(3, 2, "a");
  sum += copy.reverse().length + row.toReversed().with(0, i).at(0) + [row, [i]].flat().length;
}
console.log(sum);
