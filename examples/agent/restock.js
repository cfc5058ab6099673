// What a model might write when asked to reorder whatever is running low.
const items = await Stock.list(args.warehouse);
const low = items.filter((item) => item.count < item.minimum);
console.log(`${low.length} of ${items.length} items are low`);

const orders = await Promise.all(
  low.map((item) => Stock.order({ name: item.name, count: 2 * item.minimum - item.count })),
);
return {
  reordered: low.map((item) => item.name),
  cost: orders.reduce((total, order) => total + order.cost, 0),
};
