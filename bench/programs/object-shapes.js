// Reads and calls at sites that see many shapes.
"use strict";
const SIZE = 2000000;
const items = Array.from({ length: 40 }, (_, i) => ({
  [`field${i}`]: i,
  price: i,
  total() {
    return this.price + 1;
  },
}));
let sum = 0;
for (let i = 0; i < SIZE; i++) sum += items[i % 40].price + items[(i * 7) % 40].total();
console.log(sum);
