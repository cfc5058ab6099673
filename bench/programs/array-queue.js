// A queue, by push and shift and then by unshift and pop.
"use strict";
const SIZE = 8000;
let sum = 0;
for (let round = 0; round < 10; round++) {
  const queue = [];
  for (let i = 0; i < SIZE; i++) queue.push(i);
  while (queue.length > 0) sum += queue.shift();
  for (let i = 0; i < SIZE; i++) queue.unshift(i);
  while (queue.length > 0) sum += queue.pop();
}
console.log(sum);
