// One document of about a megabyte, written and read.
"use strict";
const SIZE = 10000;
const rows = Array.from({ length: SIZE }, (_, id) => ({
  id,
  name: `customer "${id}"`,
  balance: id / 8,
  tags: ["new", "eu"],
  address: { city: "Lyon", zip: null },
}));
let sum = 0;
for (let round = 0; round < 5; round++) {
  const text = JSON.stringify(rows);
  sum += text.length + JSON.parse(text)[round].id;
}
console.log(sum);
