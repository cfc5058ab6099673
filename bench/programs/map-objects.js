// Maps and WeakMaps keyed by objects and numbers.
"use strict";
const SIZE = 200000;
const nodes = Array.from({ length: SIZE }, (_, id) => ({ id }));
const depth = new WeakMap();
const byId = new Map();
for (const node of nodes) {
  byId.set(node.id, node);
  depth.set(node, (depth.get(byId.get(node.id >> 1)) ?? 0) + 1);
}
let sum = 0;
for (const [id, node] of byId) sum += id + depth.get(node);
console.log(sum);
