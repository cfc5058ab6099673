// Hashing with 32-bit arithmetic.
"use strict";
const SIZE = 1500000;
function hash(count) {
  let state = 0x811c9dc5;
  for (let i = 0; i < count; i++) {
    state = Math.imul(state ^ (i & 255), 16777619);
    state = ((state << 7) | (state >>> 25)) ^ ~i;
  }
  return state >>> 0;
}
console.log(hash(SIZE));
