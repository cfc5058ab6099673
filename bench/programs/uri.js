// Percent-encoding, both ways.
"use strict";
const SIZE = 60000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const query = encodeURIComponent(`café & crème/${i}?size=large`);
  sum += query.length + decodeURIComponent(query).length + encodeURI(`/a b/${i}`).length;
}
console.log(sum);
