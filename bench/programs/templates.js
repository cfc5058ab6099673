// Template literals, plain and tagged.
"use strict";
const SIZE = 200000;
const quote = (texts, ...values) => texts.reduce((out, text, i) => `${out}<${values[i - 1]}>${text}`);
let sum = 0;
for (let i = 0; i < SIZE; i++) sum += `row ${i} of ${SIZE}`.length + quote`id ${i}, ${i > 5}`.length;
console.log(sum);
