// A tokenizer that reads one character at a time.
"use strict";
const SIZE = 15000;
const source = "let total = price * 12 + (tax_rate - 3);\n".repeat(SIZE);
const isWordPart = (c) => (c >= "a" && c <= "z") || (c >= "0" && c <= "9") || c === "_";
let word = "";
let sum = 0;
for (const character of source) {
  if (isWordPart(character)) {
    word += character;
  } else {
    sum += word.length + character.charCodeAt(0);
    word = "";
  }
}
console.log(sum);
