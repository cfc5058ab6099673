assertEqual([String(), String(null), String(Symbol("s")), String(Symbol())], ["", "null", "Symbol(s)", "Symbol()"]);
assertThrows(TypeError, () => new String(Symbol()));
assertEqual([typeof new String("ab"), new String("ab").length, new String("ab").valueOf()], ["object", 2, "ab"]);
assertEqual(String.fromCharCode(65, 0x10042, 0x20ac), "AB€");
assertEqual(String.fromCodePoint(0x1f600, 97), "😀a");
for (const bad of [-1, 1.5, NaN, 0x110000]) assertThrows(RangeError, () => String.fromCodePoint(bad));
assertEqual(String.raw`a\n${1}b${2}`, "a\\n1b2");
assertEqual(String.raw({ raw: "xyz" }, 1), "x1yz");

assertEqual(["abc".at(-1), "abc".at(3), "abc".at(-Infinity), "abc".at()], ["c", undefined, undefined, "a"]);
assertEqual(["abc".charAt(1.9), "abc".charAt(-1), "abc".charCodeAt(2 ** 32)], ["b", "", NaN]);
assertEqual(["😀".codePointAt(0), "😀".codePointAt(1), "😀".codePointAt(2)], [0x1f600, 0xde00, undefined]);
assertEqual(["abcdef".slice(-3, -1), "abcdef".slice(4, 2), "abcdef".substring(4, -2)], ["de", "", "abcd"]);
assertEqual(["abcdef".substr(-3, 2), "abcdef".substr(2), "abcdef".substr(1, -1)], ["de", "cdef", ""]);
assertEqual("a".concat(1, null, [2, 3]), "a1null2,3");
assertEqual(String.prototype.slice.call(12345, 1, 3), "23");
assertThrows(TypeError, () => String.prototype.trim.call(null));

const spaces = "\t\n\v\f\r \u00a0\u2003\u2028\ufeff";
assertEqual([`${spaces}a b${spaces}`.trim(), " a ".trimStart(), " a ".trimEnd(), spaces.trimEnd()], ["a b", "a ", " a", ""]);
assertEqual("\u0085\u180e\u200b".trim().length, 3);

assertEqual(["7".padStart(3, "0"), "7".padEnd(6, "ab"), "7".padStart(3), "abc".padEnd(2), "7".padEnd(9, "")], ["007", "7ababa", "  7", "abc", "7"]);
assertEqual(["é".padStart(3, "€"), "€".padEnd(2, "xyz")], ["€€é", "€x"]);
assertEqual(["ab".repeat(3), "€".repeat(2), "".repeat(2 ** 40), "a".repeat(0.9)], ["ababab", "€€", "", ""]);
assertEqual("abc".repeat(50000).slice(-70001, -69996), "bcabc");
assertThrows(RangeError, () => "a".repeat(-1));
assertThrows(RangeError, () => "ab".repeat(2 ** 40));
assertThrows(RangeError, () => "a".padEnd(Infinity));

assertEqual([..."a😀\ud83db"], ["a", "😀", "\ud83d", "b"]);
assertEqual(["😀".isWellFormed(), "\ude00😀\ud83d".isWellFormed()], [true, false]);
assertEqual("\ude00😀\ud83d".toWellFormed(), "\ufffd😀\ufffd");
