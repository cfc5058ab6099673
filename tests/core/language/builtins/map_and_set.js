const key = {};
const map = new Map([[NaN, "nan"], [-0, "zero"], [key, "object"], ["1", "text"], [2n ** 70n, "big"]]);
map.set(0.5 + 0.5, "one");
assertEqual(
  [0 / 0, 0, key, {}, String(1), 1, 4n ** 35n].map((k) => map.get(k)),
  ["nan", "zero", "object", undefined, "text", "one", "big"],
);
assertEqual([...map.keys()][1], 0);
assertEqual([map.delete(key), map.delete(key), map.size], [true, false, 5]);
assertThrows(TypeError, () => new Map([1]), "entry");
assertThrows(TypeError, () => Map(), "new");
assertThrows(TypeError, () => Map.prototype.get.call(new Set()), "Map");
assertEqual([...Map.groupBy([1, 2, 3], (x) => x % 2)], [[1, [1, 3]], [0, [2]]]);

class Doubled extends Set {
  add(value) {
    return super.add(2 * value);
  }
}
assertEqual([...new Doubled([1, 2])], [2, 4]);

const [left, right] = [new Set([1, 2, 3]), new Set([4, 3])];
assertEqual([...left.union(right)], [1, 2, 3, 4]);
assertEqual([...left.intersection(right)], [3]);
assertEqual([[...left.difference(right)], [...right.difference(left)]], [[1, 2], [4]]);
assertEqual([...left.symmetricDifference(right)], [1, 2, 4]);
assertEqual([left.isSubsetOf(left), left.isSupersetOf(right), left.isDisjointFrom(map)], [true, false, false]);
assertThrows(TypeError, () => left.union([1]), "size");

const weak = new WeakMap([[key, 1]]).set(Symbol.iterator, 2);
assertEqual([weak.get(key), weak.get(Symbol.iterator), weak.has(1)], [1, 2, false]);
assertThrows(TypeError, () => weak.set("text", 1));
assertThrows(TypeError, () => new WeakSet().add(Symbol.for("registered")));
