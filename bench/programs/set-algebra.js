// Sets: membership, churn and the set methods.
"use strict";
const SIZE = 150000;
const evens = new Set(Array.from({ length: SIZE }, (_, i) => 2 * i));
const thirds = new Set();
for (let i = 0; i < SIZE; i++) {
  thirds.add(3 * i);
  if (i % 4 === 0) thirds.delete(3 * (i >> 1));
}
console.log(evens.union(thirds).size, evens.intersection(thirds).size, [...evens.difference(thirds)].length);
