// Short tokens, to Base64 and back.
"use strict";
const SIZE = 200000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const token = btoa(`user-${i}:a passphrase of some length`);
  sum += token.length + atob(token).charCodeAt(5);
}
console.log(sum);
