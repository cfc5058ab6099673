assertEqual([0.1 + 0.2, 1e21, 1e20, 1e-6, 1e-7, -1.5e-10, 4294967296, 19.99, 0.07, 5e-324, 2 ** 63].map(String), [
  "0.30000000000000004", "1e+21", "100000000000000000000", "0.000001", "1e-7", "-1.5e-10", "4294967296",
  "19.99", "0.07", "5e-324", "9223372036854776000",
]);
assertEqual(["", " 12\n", "1e3", ".5", "5.", "-0", "0x1f", "0b11", "0o17", "-Infinity", "1e999", "\u30001.5e1"].map(Number),
  [0, 12, 1000, 0.5, 5, -0, 31, 3, 15, -Infinity, Infinity, 15]);
for (const bad of ["1e", ".", "-0x1", "0x", "1_0", "infinity", "1 2", "+"]) assertEqual(Number(bad), NaN, bad);
assertEqual(Number("0x200000000000010000000001"), 2 ** 93 + 2 ** 41);
assertEqual(["3.5px", "1e+", "-.5e1x", "Infinityx", "x"].map((text) => parseFloat(text)), [3.5, 1, -5, Infinity, NaN]);
assertEqual([parseInt("0x1F"), parseInt("-0"), parseInt("z", 36), parseInt("12", 1), parseInt(1e21), parseInt("0b1")],
  [31, -0, 35, NaN, 1, 0]);
assertEqual(parseInt("123456789012345678901234567890"), 1.2345678901234568e29);
assert(Number.parseInt === parseInt && isNaN("x") && !Number.isNaN("x") && isFinite("1"));
assert(Number.isSafeInteger(2 ** 53 - 1) && !Number.isSafeInteger(2 ** 53) && !Number.isInteger(0.5));

assertEqual([(2.5).toFixed(), (1.005).toFixed(2), (-0.001).toFixed(2), (-0).toFixed(1), (1e21).toFixed(2)],
  ["3", "1.00", "-0.00", "0.0", "1e+21"]);
assertEqual([(123.456).toPrecision(2), (0.00001).toPrecision(2), (1234).toExponential(), (0).toExponential(1)],
  ["1.2e+2", "0.000010", "1.234e+3", "0.0e+0"]);
assertEqual([(255).toString(16), (-0.5).toString(2), (0.1).toString(3), (2 ** 70).toString(32)],
  ["ff", "-0.1", "0.0022002200220022002200220022002201", "100000000000000"]);
assertThrows(RangeError, () => (1).toFixed(101));
assertThrows(RangeError, () => (1).toString(37));
