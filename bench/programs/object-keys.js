// for...in, keys, entries, assign and fromEntries.
"use strict";
const SIZE = 50000;
const settings = { host: "a", port: 1, retries: 2, timeout: 3, verbose: true, region: "eu" };
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const merged = Object.assign({}, settings, { port: i });
  for (const key in merged) sum += key.length;
  const numbers = Object.entries(merged).filter(([, value]) => typeof value === "number");
  sum += Object.keys(Object.fromEntries(numbers)).length + Number(Object.hasOwn(merged, "port"));
}
console.log(sum);
