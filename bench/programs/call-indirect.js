// call, apply and bind.
"use strict";
const SIZE = 800000;
function scale(n, offset) {
  return n * this.factor + offset;
}
const by3 = { factor: 3 };
const bound = scale.bind(by3, 2);
let sum = 0;
for (let i = 0; i < SIZE; i++) sum += scale.call(by3, i, 1) + scale.apply(by3, [i, 2]) + bound(i);
console.log(sum);
