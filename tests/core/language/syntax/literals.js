assertEqual([0x1f, 0o17, 0b101, 1_000.5e-1, .5, 5., 1e400], [31, 15, 5, 100.05, 0.5, 5, Infinity]);
assertEqual(9007199254740993, 2 ** 53);
assertEqual(0x20000000000001_1, 2 ** 57 + 32);
assertEqual(0o400000000000000003, 2 ** 53 + 4);
assertEqual([0xffn, 1_000n, 18446744073709551616n], [BigInt(255), BigInt(1000), 2n ** 64n]);
assertEqual([-0, 0 * -1, 1 / -0, 7 % -7, -7 % 7], [-0, -0, -Infinity, 0, -0]);

assertEqual("\x41\u0042\u{43}\0\q\
", "ABC\u0000q");
assertEqual("\ud83d\ude00", "😀");
assertEqual("\ud83d".charCodeAt(0), 0xd83d);
const café = { ünï: 1, 1.50: 2, 0x10: 3, 4n: 4 };
assertEqual(caf\u00e9, { 4: 4, 16: 3, "ünï": 1, "1.5": 2 });

const list = [1];
assertEqual(`${list} ${list.push(2)} ${list}`, "1 2 1,2");
assertThrows(TypeError, () => `${Symbol()}`);
const tag = (strings, ...values) => [strings, values];
const site = () => tag`a\n${1}\u${2}`;
assertEqual([...site()[0]], ["a\n", undefined, ""]);
assertEqual([site()[0].raw, site()[1]], [["a\\n", "\\u", ""], [1, 2]]);
assert(site()[0] === site()[0] && Object.isFrozen(site()[0]) && site()[0] !== tag`a\n${1}\u${2}`[0]);

assertEqual(Object.keys([, 1, , ...[, 2], ,]), ["1", "3", "4"]);
assertEqual([, 1, , ...[, 2], ,].length, 6);
assertEqual({ a: 1, b: 2, a: 3, ...{ c: 4, b: 5 }, ...null, ["d"]: 6 }, { a: 3, b: 5, c: 4, d: 6 });
const __proto__ = list;
assert(Object.getPrototypeOf({ __proto__: list }) === list && Object.getPrototypeOf({ __proto__: null }) === null);
assertEqual([Object.keys({ __proto__ }), Object.keys({ ["__proto__"]: list })], [["__proto__"], ["__proto__"]]);
const pair = { get v() { return this.w; }, set v(w) { this.w = w * 2; } };
pair.v = 2;
assertEqual(pair.v, 4);

const pattern = () => /a/g;
assert(pattern() !== pattern() && pattern().test("a") && pattern().lastIndex === 0);
