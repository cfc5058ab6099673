// `%` and the bitwise operators agree with exact arithmetic, however far apart the exponents are.
const whole = [3, 2 ** 53 - 1, 2 ** 63, 2 ** 64 + 2 ** 12, 1e19, 1e25, 2 ** 83 + 2 ** 31, 1e40, 1.7e308];
for (const left of whole) {
  assertEqual([left | 0, -left | 0], [left, -left].map((x) => Number(BigInt.asIntN(32, BigInt(x)))));
  for (const right of whole) {
    const rest = Number(BigInt(left) % BigInt(right));
    assertEqual([left % right, -left % right, left % -right], [rest, -rest, rest]);
    const scale = 2 ** -1074;
    assertEqual((left * scale) % (right * scale), rest * scale);
  }
}
for (const [left, right, rest] of [
  [5.5, 2, 1.5], [-4, 2, -0], [-0, 1, -0], [1.7e308, 5e-324, 0], [2 ** 1023, 1.5e-323, 1e-323],
  [1.5, Infinity, 1.5], [Infinity, 2, NaN], [1.5, 0, NaN], [NaN, 1, NaN], [1, NaN, NaN],
]) {
  assertEqual(left % right, rest);
}
assertEqual([NaN, Infinity, -Infinity].map((x) => x | 0), [0, 0, 0]);
