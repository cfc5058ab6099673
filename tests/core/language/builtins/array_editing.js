// Seeded edits give the same result on a dense array as on a plain object.
let seed = 7;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const position = () => random(24) - 12;
const items = () => Array.from({ length: random(4) }, () => random(100));
const edits = {
  push: items,
  unshift: items,
  pop: () => [],
  shift: () => [],
  reverse: () => [],
  splice: () => [position(), random(4), ...items()],
  copyWithin: () => [position(), position(), position()],
  fill: () => [random(100), position(), position()],
};
const names = Object.keys(edits);
const array = [0, 1, 2, 3, 4, 5];
const object = { ...array, length: array.length };
for (let round = 0; round < 200; round++) {
  const name = names[random(names.length)];
  const operands = edits[name]();
  const fromArray = array[name](...operands);
  const fromObject = Array.prototype[name].apply(object, operands);
  if (fromArray !== array) assertEqual(fromArray, fromObject, name);
  if (round % 10 === 0) {
    const hole = random(8);
    delete array[hole];
    delete object[hole];
  }
  assertEqual({ ...array, length: array.length }, object, name);
}

const letters = ["a", "b", "c", "d"];
assertEqual([letters.splice(1, 2, "x"), letters], [["b", "c"], ["a", "x", "d"]]);
assertEqual([letters.splice(), letters.splice(2), letters], [[], ["d"], ["a", "x"]]);
assertEqual([letters.unshift(1, 2), letters.shift(), letters.pop(), letters], [4, 1, "x", [2, "a"]]);
assertEqual([1, 2, 3, 4, 5].copyWithin(1, 0, 3), [1, 1, 2, 3, 5]);

const frozen = Object.freeze([2, 1]);
for (const name of ["push", "pop", "shift", "unshift", "reverse", "fill", "sort"]) {
  assertThrows(TypeError, () => frozen[name]());
}
assertEqual(frozen, [2, 1]);
assertThrows(TypeError, () => Array.prototype.push.call({ length: 2 ** 53 - 1 }, 0));
