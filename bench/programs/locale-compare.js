// Sorting names with localeCompare.
"use strict";
const SIZE = 30000;
const names = Array.from({ length: SIZE }, (_, i) => `name${((i * 48271) % 1000003).toString(36)}`);
names.sort((a, b) => a.localeCompare(b));
console.log(names[SIZE >> 1]);
