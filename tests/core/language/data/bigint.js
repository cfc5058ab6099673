assertEqual([-7n / 2n, -7n % 2n, -5n >> 1n, 5n << -1n, -6n & 0xffn, 5n ^ -3n, ~0n, (-1n) ** (2n ** 70n + 1n)],
  [-3n, -1n, -3n, 2n, 250n, -8n, -1n, -1n]);
assertEqual([BigInt(" 0x1f "), BigInt(""), BigInt("-007"), BigInt(1e21), BigInt(true)], [31n, 0n, -7n, 10n ** 21n, 1n]);
assertEqual([BigInt.asUintN(64, -1n), BigInt.asIntN(8, 200n), BigInt.asIntN(8, -128n), BigInt.asUintN(70, -1n), BigInt.asIntN(0, 5n)],
  [2n ** 64n - 1n, -56n, -128n, 2n ** 70n - 1n, 0n]);
assertEqual([(10n ** 40n).toString(), (-(2n ** 64n)).toString(16), (2n ** 65n).toString(8), (36n ** 20n).toString(36)],
  ["1" + "0".repeat(40), "-10000000000000000", "4" + "0".repeat(21), "1" + "0".repeat(20)]);
// A tie goes to the even double, unless any lower bit is set.
assertEqual([Number(2n ** 153n + 2n ** 100n), Number(2n ** 153n + 2n ** 100n + 1n), Number(2n ** 1024n)],
  [2 ** 153, 2 ** 153 + 2 ** 101, Infinity]);
assert(2n ** 53n + 1n > 2 ** 53 && 2n ** 80n == 2 ** 80 && 1n < 1.5 && 2n ** 2000n < Infinity);
for (const bad of ["1.5", "1n", "-0x1", "+", "0x"]) assertThrows(SyntaxError, () => BigInt(bad));
assertThrows(RangeError, () => BigInt(0.5));
assertThrows(RangeError, () => 1n / 0n);
assertThrows(RangeError, () => 2n ** -1n);
assertThrows(TypeError, () => 1n >>> 0n);
