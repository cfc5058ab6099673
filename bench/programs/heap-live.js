// Short-lived objects beside a large heap that stays alive.
"use strict";
const SIZE = 200000;
const kept = Array.from({ length: SIZE }, (_, id) => ({ id, links: [id, id + 1] }));
let sum = 0;
for (let i = 0; i < 3 * SIZE; i++) {
  const index = (i * 7919) % SIZE;
  sum += kept[index].links[1];
  kept[index] = { id: i, links: [i, index] };
}
console.log(sum);
