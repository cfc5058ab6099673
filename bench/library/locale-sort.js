// Accented names with numbers, in a reader's order.
"use strict";
const SIZE = 2000;
const stems = ["Émile", "emile", "Zoë", "Ångström", "report"];
const names = Array.from({ length: SIZE }, (_, i) => `${stems[i % 5]} ${(i * 7919) % SIZE}`);
const natural = names.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }));
const plain = names.toSorted((a, b) => a.localeCompare(b));
console.log(natural[SIZE / 2], plain[SIZE / 2]);
