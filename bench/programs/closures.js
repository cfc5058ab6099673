// Making closures, and sharing variables between them.
"use strict";
const SIZE = 400000;
function counter(start) {
  let count = start;
  return [() => ++count, () => count];
}
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const pair = counter(i);
  pair[0]();
  sum += pair[1]();
}
console.log(sum);
