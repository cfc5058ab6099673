// Replacing and splitting in a long text.
"use strict";
const SIZE = 20000;
const text = Array.from({ length: SIZE }, (_, i) => `Order #${i} ships on 2026-01-${10 + (i % 20)}.`).join("  ");
const tidy = text.replace(/\s+/g, " ").replace(/(\d+)-(\d+)-(\d+)/g, "$3/$2/$1");
console.log(tidy.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()).split(/[.#]/).length);
