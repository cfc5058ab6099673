// Awaiting in a loop, and in an async generator.
"use strict";
const SIZE = 100000;
async function double(n) {
  return 2 * n;
}
async function* doubles() {
  for (let i = 0; i < SIZE; i++) yield await double(i);
}
async function main() {
  let sum = 0;
  for await (const n of doubles()) sum += n;
  return sum;
}
main().then(console.log);
