// Sorting numbers with a comparator, and strings without one.
"use strict";
const SIZE = 100000;
const numbers = Array.from({ length: SIZE }, (_, i) => (i * 48271) % 1000003);
const words = numbers.map((n) => `w${n}`);
numbers.sort((a, b) => a - b);
words.sort();
console.log(numbers[SIZE >> 1], words[SIZE >> 1]);
