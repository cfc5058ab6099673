// Small and large bigints.
"use strict";
const SIZE = 400000;
let hash = 1n;
for (let i = 0; i < SIZE; i++) hash = (hash * 6364136223846793005n + BigInt(i)) % 18446744073709551557n;
let digits = 0;
for (let round = 0; round < SIZE / 20000; round++) {
  let factorial = 1n;
  for (let n = 2n; n < 800n; n++) factorial *= n;
  digits += factorial.toString().length;
}
console.log(String(hash), digits);
