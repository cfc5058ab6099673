// Matching with groups, classes and alternatives.
"use strict";
const SIZE = 50000;
const pattern = /^(\w+)=(?:"([^"]*)"|(\d+(?:\.\d+)?))\s*(?:#.*)?$/;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const line = i % 2 ? `limit_${i}=${i}.5 # a comment` : `title="Entry number ${i}"`;
  const [, key, text, number] = line.match(pattern);
  sum += key.length + (text ?? number).length + Number(/entry|comment/i.test(line));
}
console.log(sum);
