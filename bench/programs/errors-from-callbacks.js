// Exceptions that leave a built-in's callback.
"use strict";
const SIZE = 100000;
function check(order) {
  if (order.count < 0) throw new RangeError("negative count");
  return order.count;
}
let failures = 0;
for (let i = 0; i < SIZE; i++) {
  const orders = [{ count: 1 }, { count: -1 }];
  try {
    if (i % 2 === 0) orders.forEach(check);
    else orders.map(check);
  } catch (error) {
    failures += error.message.length;
  }
}
console.log(failures);
