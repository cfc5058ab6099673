// Text to UTF-8 and back.
"use strict";
const SIZE = 100000;
const encoder = new TextEncoder();
const decoder = new TextDecoder();
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const bytes = encoder.encode(`Grüße aus 東京, line ${i} of a longer letter`);
  sum += bytes.length + decoder.decode(bytes).length;
}
console.log(sum);
