// Many small messages, with a replacer and a reviver.
"use strict";
const SIZE = 40000;
const hide = (key, value) => (key === "token" ? undefined : value);
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const text = JSON.stringify({ id: i, token: "t", items: [i, true] }, i % 2 ? hide : null);
  sum += JSON.parse(text, i % 4 ? undefined : hide).items[0] + text.length;
}
console.log(sum);
