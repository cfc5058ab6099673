// Exceptions that a built-in or the language itself throws.
"use strict";
const SIZE = 30000;
let failures = 0;
for (let i = 0; i < SIZE; i++) {
  try {
    JSON.parse(i % 2 === 0 ? "{oops" : "null").id;
  } catch (error) {
    failures += error.name.length;
  }
}
console.log(failures);
