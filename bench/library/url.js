// Reads a URL and changes its query.
"use strict";
const SIZE = 40000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const url = new URL(`../items/${i}?page=${i % 50}&q=caf%C3%A9`, "https://api.example.com/v1/a/");
  url.searchParams.set("limit", "20");
  sum += url.href.length + url.searchParams.get("q").length;
}
console.log(sum);
