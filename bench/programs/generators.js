// A pipeline of generators, with delegation.
"use strict";
const SIZE = 300000;
function* range(count) {
  for (let i = 0; i < count; i++) yield i;
}
function* twice(count) {
  yield* range(count);
  yield* range(count);
}
function* odd(source) {
  for (const n of source) if (n & 1) yield n;
}
let sum = 0;
for (const n of odd(twice(SIZE))) sum += n;
console.log(sum);
