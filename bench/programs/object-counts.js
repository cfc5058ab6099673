// An object keyed by integers.
"use strict";
const SIZE = 1500000;
const counts = {};
for (let i = 0; i < SIZE; i++) {
  const bucket = (i * 31) % 5000;
  counts[bucket] = (counts[bucket] || 0) + 1;
}
console.log(Object.values(counts).length, counts[31]);
