// Making, parsing and printing dates.
"use strict";
const SIZE = 50000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const date = new Date(Date.UTC(2020, i % 12, 1 + (i % 28), i % 24));
  date.setUTCDate(date.getUTCDate() + 40);
  sum += (Date.parse(date.toISOString()) % 1009) + date.getUTCDay() + date.getUTCMonth();
}
console.log(sum);
