// A least-recently-used cache in a Map.
"use strict";
const SIZE = 400000;
const cache = new Map();
let hits = 0;
for (let i = 0; i < SIZE; i++) {
  const key = `key${(i * i) % 5003}`;
  if (cache.delete(key)) hits++;
  cache.set(key, i);
  if (cache.size > 1000) cache.delete(cache.keys().next().value);
}
console.log(hits);
