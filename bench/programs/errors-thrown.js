// Exceptions that a script throws, through finally blocks.
"use strict";
const SIZE = 100000;
class NotFound extends Error {}
let sum = 0;
function find(id) {
  try {
    if (id % 2 === 0) throw new NotFound(`no ${id}`);
    return id;
  } finally {
    sum++;
  }
}
for (let i = 0; i < SIZE; i++) {
  try {
    sum += find(i);
  } catch (error) {
    sum += error.message.length;
  }
}
console.log(sum);
