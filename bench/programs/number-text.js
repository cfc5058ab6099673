// Numbers to text and back.
"use strict";
const SIZE = 100000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  sum += (i / 7).toFixed(2).length + String(i / 3).length + i.toString(16).length;
  sum += parseInt(`${i}px`, 10) + Math.floor(parseFloat(`${i}.5`)) + Number(String(i));
}
console.log(sum);
