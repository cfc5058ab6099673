assertEqual([0.5, -0.5, -2.5, 0.49999999999999994, 2 ** 52 + 1, NaN].map((x) => Math.round(x)), [1, -0, -2, 0, 2 ** 52 + 1, NaN]);
assertEqual([Math.ceil(-0.5), Math.floor(-0.5), Math.trunc(-0.5), Math.abs(-(2 ** 31)), Math.sign(-0)], [-0, -1, -0, 2 ** 31, -0]);
assertEqual([Math.max(), Math.max(-0, 0), Math.min(0, -0), Math.max(NaN, 1), Math.min(3, "2", 4)], [-Infinity, 0, -0, NaN, 2]);
assertEqual([Math.hypot(3, 4), Math.hypot(NaN, Infinity), Math.hypot(), Math.hypot(1e300, 0)], [5, Infinity, 0, 1e300]);
assertEqual([Math.pow(1, Infinity), Math.clz32(1), Math.imul(0xffffffff, 5), Math.fround(0.1)], [NaN, 31, -5, 0.10000000149011612]);
for (let n = -50; n <= 50; n++) assertEqual(Math.cbrt(n ** 3), n);
assertEqual([Math.log10(1000), Math.log2(8), Math.exp(1), Math.log(Math.E)], [3, 3, Math.E, 1]);

const draws = Array.from({ length: 50 }, Math.random);
assert(draws.every((x) => x >= 0 && x < 1));
assertEqual(new Set(draws).size, 50);
