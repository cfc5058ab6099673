// Keeps many objects alive, and then replaces each of them.
const kept = Array.from({ length: args.objects }, (_, id) => ({ id, links: [id, id + 1] }));
let sum = 0;
for (let i = 0; i < kept.length; i++) {
  const index = (i * 7919) % kept.length;
  sum += kept[index].links[1];
  kept[index] = { id: i, links: [i, index] };
}
return sum;
