// Object spread in reduce, and rest patterns.
"use strict";
const SIZE = 100000;
const events = Array.from({ length: SIZE }, (_, i) => ({ id: i, kind: `kind${i % 12}`, size: i % 5 }));
const totals = events.reduce((sums, { kind, ...rest }) => {
  return { ...sums, [kind]: (sums[kind] ?? 0) + rest.size };
}, {});
console.log(totals.kind7);
