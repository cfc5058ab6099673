const holey = [1, , NaN, undefined, "ab", 10n, -0];
assertEqual([holey.indexOf(undefined), holey.indexOf(NaN), holey.indexOf(0)], [3, -1, 6]);
assertEqual([[,].includes(undefined), holey.includes(NaN), holey.includes(10n)], [true, true, true]);
assertEqual(holey.indexOf(["a", "b"].join("")), 4);
assertEqual([1, 2, 1].lastIndexOf(1), 2);
assertEqual([1, 2, 1].lastIndexOf(1, undefined), 0);
assertEqual([1, 2, 1].lastIndexOf(1, -4), -1);
assertEqual([[1, 2].at(-1), [1, 2].at(2), [1, 2].at(-3)], [2, undefined, undefined]);

// find visits holes, and forEach does not.
const visited = [];
[5, , 7].find((value, index) => void visited.push(index));
[5, , 7].forEach((value, index) => visited.push(index));
assertEqual(visited, [0, 1, 2, 0, 2]);
assertEqual([[1, 2, 3].findLast((x) => x < 3), [1, 2, 3].findLastIndex((x) => x > 3)], [2, -1]);
assertEqual([[].every(() => false), [1, 2].some((x) => x === 2)], [true, true]);

assertEqual(["a", "b", "c"].reduceRight((text, x) => text + x), "cba");
assertEqual([1].reduce((total) => total, undefined), undefined);
assertThrows(TypeError, () => [, ,].reduce(() => 0), "empty array");
assertThrows(TypeError, () => [1].map(null), "not a function");

assertEqual([1, null, [2, [3]], undefined, -4.5].join("|"), "1||2,3||-4.5");
const cycle = [1];
cycle.push([cycle, 2]);
assertEqual(String(cycle), "1,,2");
const failing = [{ toString() { throw new RangeError("no"); } }];
assertThrows(RangeError, () => failing.join());
failing[0] = "mended";
assertEqual(failing.join(), "mended");

// Any array-like works, with inherited elements, up to the greatest length.
const like = Object.assign(Object.create({ 1: "inherited" }), { 0: "own", length: 3 });
assertEqual(Array.prototype.join.call(like), "own,inherited,");
const last = 2 ** 53 - 2;
assertEqual(Array.prototype.lastIndexOf.call({ [last]: "x", length: Infinity }, "x"), last);

const iterator = visited.entries();
visited.length = 1;
assertEqual([...iterator], [[0, 0]]);
visited.push(1);
assert(iterator.next().done, "an iterator that has ended stays so");
