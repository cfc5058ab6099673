// Deep copies of a small record.
"use strict";
const SIZE = 50000;
const order = { id: 7, lines: [{ sku: "a", count: 2 }], seen: new Set([1, 2]), at: new Date(0) };
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const copy = structuredClone(order);
  sum += copy.lines[0].count + copy.seen.size;
}
console.log(sum);
