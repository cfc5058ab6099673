// indexOf, includes and fill.
"use strict";
const SIZE = 20000;
const ids = Array.from({ length: 500 }, (_, i) => i * 3);
const names = ids.map((id) => `name-${id}`);
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  sum += ids.indexOf(i % 1500) + Number(names.includes(`name-${i % 1500}`));
  sum += new Array(50).fill(i).lastIndexOf(i);
}
console.log(sum);
