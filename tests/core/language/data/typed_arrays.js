const list = (array) => [...array];
assertEqual(list(new Uint8Array([257, -1, 1.9, "2"])), [1, 255, 1, 2]);
assertEqual(list(new Uint8ClampedArray(new Int8Array([-1, 5]))), [0, 5]);
assertEqual(list(Int16Array.from(new Set([1, 2]), (x, i) => x * 10 + i)), [10, 21]);
assertEqual(list(new Float32Array({ length: 2, 0: 0.5 })), [0.5, NaN]);
assertEqual(list(BigInt64Array.of(2n ** 63n)), [-(2n ** 63n)]);
assertThrows(TypeError, () => new BigInt64Array(new Int32Array(1)));
assertThrows(RangeError, () => new Uint8Array(2 ** 40));

const bytes = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8);
assertEqual(list(new Uint16Array(bytes.buffer, 2, 2)), [0x403, 0x605]);
assertThrows(RangeError, () => new Uint16Array(bytes.buffer, 1));
assertThrows(RangeError, () => new Uint16Array(bytes.buffer, 2, 4));
assertThrows(RangeError, () => bytes.set([1, 2], 7));
bytes.subarray(6).fill(9);
assertEqual(list(bytes.copyWithin(1, 0, 3)), [1, 1, 2, 3, 5, 6, 9, 9]);
assertEqual([bytes.indexOf(9), bytes.indexOf(1, 2), bytes.includes(265), bytes.includes(1.5), bytes.join("")], [6, -1, false, false, "11235699"]);
assertEqual([bytes.lastIndexOf(1), bytes.lastIndexOf(9, 6), bytes.lastIndexOf(4)], [1, 6, -1]);
assertEqual(list(bytes.filter((x) => x > 5).map((x) => x * 30).toReversed().with(-1, 0)), [14, 14, 0]);
assertEqual(list(new Uint8Array(bytes.buffer.slice(-3))), list(bytes.slice(5)));
// Overlapping views of different types.
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
assertEqual(list(bytes), [1, 0, 1, 0, 2, 0, 3, 0]);

assertEqual(list(Float64Array.of(NaN, 0, -0, -Infinity, 2, -1).sort()), [-Infinity, -1, -0, 0, 2, NaN]);
assertEqual(list(Int8Array.of(1, 10, -2).toSorted((a, b) => b - a)), [10, 1, -2]);
const numbers = Array.from({ length: 300 }, (_, i) => ((i * 7919) % 1009) - 500.5);
for (const Type of [Int8Array, Uint16Array, Int32Array, Float32Array, Float64Array]) {
  assertEqual(list(new Type(numbers).sort()), list(new Type(numbers)).sort((a, b) => a - b));
}

class Pixels extends Uint8Array {}
assert(new Pixels(2).slice(1) instanceof Pixels && new Pixels(2).subarray(1) instanceof Pixels);

const view = new DataView(new ArrayBuffer(10), 2);
view.setUint32(0, 0x01020304);
assertEqual([view.getUint8(0), view.getUint16(0, true), view.byteLength, ArrayBuffer.isView(view)], [1, 0x201, 8, true]);
view.setBigInt64(0, -1n);
assertEqual(view.getFloat64(0), NaN);
assertThrows(RangeError, () => view.getInt16(7));
