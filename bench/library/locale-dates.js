// Dates as a reader would see them.
"use strict";
const SIZE = 3000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const date = new Date(1.7e12 + i * 9e7);
  sum += date.toLocaleDateString("en-US", { month: "long", day: "numeric", timeZone: "UTC" }).length;
  sum += date.toLocaleString("en-US", { timeZone: "UTC" }).length;
}
console.log(sum);
