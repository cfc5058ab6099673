assertEqual(Object.keys([1, , 3].map((x) => x * 2)), ["0", "2"]);
assertEqual([1, , 3, 4].filter((x) => x !== 3), [1, 4]);
assertEqual([1, 2, 3, 4].slice(-3, -1), [2, 3]);
assertEqual([1, 2, , ].slice(1).length, 2);
assertEqual([1].concat([2, [3]], 4, "ab"), [1, 2, [3], 4, "ab"]);
assertEqual([].concat({ 0: "a", length: 1, [Symbol.isConcatSpreadable]: true }), ["a"]);
assertEqual([1, [2, , [3, [4]]]].flat(), [1, 2, [3, [4]]]);
assertEqual([1, [2, [3, [4]]]].flat(Infinity), [1, 2, 3, 4]);
assertEqual([1, 2].flatMap((x) => [x, [x]]), [1, [1], 2, [2]]);
assertEqual([1, , 3].toReversed(), [3, undefined, 1]);
assertEqual([1, 2, 3].toSpliced(1, 1, "a", "b"), [1, "a", "b", 3]);
assertEqual([1, 2, 3].with(-1, 9), [1, 2, 9]);
assertThrows(RangeError, () => [1].with(1, 0));
assertThrows(RangeError, () => Array.prototype.toReversed.call({ length: 2 ** 32 }));

assertEqual([Array(2).length, Array(1, 2), Array("2"), Array.of(2)], [2, [1, 2], ["2"], [2]]);
assertThrows(RangeError, () => Array(1.5));
assertEqual(Array.from([1, , 3]), [1, undefined, 3]);
assertEqual(Array.from({ length: 3 }, (_, index) => index), [0, 1, 2]);
assertEqual(Array.from(new Set("aba"), (x, index) => x + index), ["a0", "b1"]);

class Stack extends Array {}
const stack = Stack.from([1, 2, 3]);
for (const made of [stack.map(String), stack.slice(1), stack.concat(4), Stack.of(1), new Stack(2)]) {
  assert(made instanceof Stack);
}
assertEqual([...stack.filter((x) => x > 1)], [2, 3]);
assertEqual(stack.toSorted().constructor, Array);

const endless = [];
endless.push(endless);
assertThrows(RangeError, () => endless.flat(Infinity));

// An array too long to lie in its own cell is copied the same way.
const long = Array.from({ length: 100 }, (_, index) => index);
delete long[98];
assertEqual([long.slice(1).length, 97 in long.slice(1), 98 in long.with(0, "x")], [99, false, true]);
assertEqual(long.toReversed().slice(0, 3), [99, undefined, 97]);
assertEqual(long.toSpliced(1, 96), [0, 97, undefined, 99]);
