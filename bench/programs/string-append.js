// += with reads between.
"use strict";
const SIZE = 200000;
let text = "";
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  text += `${i % 100},`;
  if (i % 10 === 0) sum += text.charCodeAt(text.length >> 1) + Number(text.endsWith("0,"));
}
console.log(sum, text.length);
