// Patterns of arrays and objects, with defaults and swaps.
"use strict";
const SIZE = 300000;
const pick = ({ id, tags: [first = 0, ...others], size = 1 }) => id + first + others.length + size;
let [a, b] = [0, 1];
for (let i = 0; i < SIZE; i++) [a, b] = [b, (a + pick({ id: i, tags: [1, 2, 3] })) % 1000003];
console.log(a, b);
