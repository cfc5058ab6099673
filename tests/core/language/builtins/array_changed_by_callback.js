// A callback, or an argument's valueOf, may change the array that a method is working on.
const fresh = () => Array.from({ length: 20 }, (_, index) => ({ index }));
const changes = [
  (array) => (array.length = 0),
  (array) => array.splice(0, 15),
  (array) => array.push(...fresh(), ...fresh()),
  (array) => (array[1e9] = 0, array.length = 3),
];
const byCallback = ["forEach", "map", "filter", "flatMap", "some", "find", "findLast", "reduceRight"];
for (const change of changes) {
  for (const name of byCallback) {
    const array = fresh();
    let calls = 0;
    array[name]((...operands) => {
      const [element, index] = operands.slice(-3);
      assertEqual(element, array[index], name);
      if (calls++ === 0) change(array);
    });
    assert(calls <= 20, name);
  }
}

function afterEmptying(use) {
  const array = [1, 2, 3, 4];
  const result = use(array, { valueOf: () => ((array.length = 0), 1) });
  return [Object.entries(result), result.length];
}
assertEqual(afterEmptying((array, one) => array.slice(one)), [[], 3]);
assertEqual(afterEmptying((array, one) => array.splice(one, 2)), [[], 2]);
assertEqual(afterEmptying((array, one) => array.copyWithin(one, 0)), [[], 0]);
assertEqual(afterEmptying((array, one) => array.fill(9, one, 2)), [[["1", 9]], 2]);
assertEqual(afterEmptying((array, one) => [array.includes(undefined, one)]), [[["0", true]], 1]);
