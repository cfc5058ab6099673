// Greek, Japanese and emoji.
"use strict";
const SIZE = 30000;
const counts = new Map();
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const line = `Καλημέρα κόσμε ${i % 50} こんにちは 世界 🌍`;
  for (const word of line.toUpperCase().split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
  sum += [...line].length + line.indexOf("世") + JSON.stringify(line).length;
}
console.log(sum, counts.size);
