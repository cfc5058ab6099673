// no-gc-stress
function checkIdentities(a, b) {
  assertEqual(a + b - b, a);
  assertEqual((a & b) + (a | b), a + b);
  assertEqual((a | b) - (a & b), a ^ b);
  assertEqual((a << 67n) >> 67n, a);
  if (b === 0n) return;
  assertEqual((a * b) / b, a);
  assertEqual((a / b) * b + (a % b), a);
  assert((a % b) ** 2n < b ** 2n && (a % b) * a >= 0n);
}

// Both sides of each change of representation.
const edges = [0n, 63n, 64n, 127n, 128n, 192n, 1024n]
  .flatMap((bits) => [(1n << bits) - 1n, 1n << bits])
  .flatMap((n) => [n, -n]);
for (const a of edges) for (const b of edges) checkIdentities(a, b);

// Large enough to be converted in halves, of which the low ones begin with zeros.
const large = 3n ** 20000n + 1n;
checkIdentities(large, -(7n ** 9000n));
assertEqual(BigInt(large.toString()), large);
assertEqual(String(-(10n ** 40000n) - 7n), `-1${"0".repeat(39999)}7`);
assertEqual(BigInt(`-1${"0".repeat(39999)}7`), -(10n ** 40000n) - 7n);
assertEqual(BigInt("0x" + large.toString(16)), large);

for (const tooLarge of [() => 1n << (2n ** 40n), () => 3n ** (2n ** 40n), () => (1n << 600000n) ** 2n,
  () => BigInt("9".repeat(400000))]) {
  assertThrows(RangeError, tooLarge, "Maximum BigInt size");
}
