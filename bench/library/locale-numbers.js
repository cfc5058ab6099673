// Counts and prices as a reader would see them.
"use strict";
const SIZE = 10000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  sum += (i * 1234).toLocaleString("en-US").length;
  sum += (i / 8).toLocaleString("en-US", { style: "currency", currency: "USD" }).length;
}
console.log(sum);
