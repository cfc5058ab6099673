// Optional chains, typeof, loose equality and logical assignment.
"use strict";
const SIZE = 1000000;
const users = [{ team: { id: 1 } }, { team: null }, {}, { team: { id: "1" } }];
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  let id = users[i & 3].team?.id;
  id ??= 0;
  if (id == 1) sum += typeof id === "number" ? 1 : 2;
}
console.log(sum);
