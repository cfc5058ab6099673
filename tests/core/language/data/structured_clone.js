const buffer = new ArrayBuffer(4);
const source = {
  list: [1, , { text: "x" }], date: new Date(5), pattern: /a/gi, map: new Map([[1, [2]]]), set: new Set(["a"]),
  big: 1n, views: [new Uint8Array(buffer, 1), new DataView(buffer)], error: new RangeError("far", { cause: [1] }),
};
source.self = source;
source.views[0][0] = 7;
const clone = structuredClone(source);
for (const key of ["list", "date", "pattern", "map", "set"]) {
  assert(clone[key] !== source[key], key);
  assertEqual(clone[key], source[key]);
}
assert(clone.self === clone && !(1 in clone.list) && clone.big === 1n);
assert(clone.views[0].buffer === clone.views[1].buffer && clone.views[0].buffer !== buffer);
assertEqual(clone.views[1].getUint8(1), 7);
assert(clone.error instanceof RangeError);
assertEqual([clone.error.message, clone.error.cause], ["far", [1]]);

class Point { x = 1; get y() { return 2; } }
assertEqual(structuredClone([new Point(), { get z() { return 3; } }, Object.freeze({ a: 1 })]), [{ x: 1 }, { z: 3 }, { a: 1 }]);
for (const value of [() => 1, Symbol(), new WeakMap(), Promise.resolve()]) {
  assertEqual(assertThrows(Error, () => structuredClone({ value })).name, "DataCloneError");
}

const cloneWithStack = (stack) => structuredClone(Object.assign(new Error("m"), { stack }));
assertEqual([cloneWithStack("s").stack, cloneWithStack(5).stack], ["s", undefined]);
assertEqual(Object.keys(cloneWithStack("s")), []);
