// Builds and sums `args.rounds` lists of records, so that its cost in time can be chosen. It does
// so again after each of `args.calls` tool calls.
function sumPrices() {
  let total = 0;
  for (let round = 0; round < args.rounds; round++) {
    const rows = [];
    for (let id = 0; id < 1000; id++) rows.push({ id, price: (id * round) % 97 });
    total += rows.filter((row) => row.price > 10).reduce((sum, row) => sum + row.price, 0);
  }
  return total;
}

let total = sumPrices();
for (let call = 0; call < args.calls; call++) {
  total += (await fetchOffset({ call })) + sumPrices();
}
return total;
