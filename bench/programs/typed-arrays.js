// Typed arrays and a DataView.
"use strict";
const SIZE = 500000;
const composite = new Uint8Array(SIZE);
const roots = new Float64Array(SIZE);
const view = new DataView(roots.buffer);
for (let n = 2; n < SIZE; n++) {
  roots[n] = Math.sqrt(n);
  if (composite[n] === 0) for (let multiple = 2 * n; multiple < SIZE; multiple += n) composite[multiple] = 1;
}
let sum = 0;
for (let n = 0; n < SIZE; n++) sum += composite[n] + view.getUint8(8 * n + 6);
console.log(sum);
