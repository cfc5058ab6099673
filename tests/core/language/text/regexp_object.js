assertEqual([String(/a\/[/]/gi), new RegExp("a/b\n").source, new RegExp("").source], ["/a\\/[/]/gi", "a\\/b\\n", "(?:)"]);
assertEqual([new RegExp("a", "yusmigd").flags, /a/s.dotAll, /a/.global, RegExp.prototype.global], ["dgimsuy", true, false, undefined]);
const original = /a/g;
assert(RegExp(original) === original && new RegExp(original) !== original);
assertEqual([new RegExp(original).flags, new RegExp(original, "i").flags], ["g", "i"]);
assertThrows(SyntaxError, () => new RegExp("(a"), "Invalid regular expression");
assertThrows(SyntaxError, () => new RegExp("a", "gg"));

// Each evaluation of a literal has its own lastIndex.
const fresh = () => /a/g;
assertEqual([fresh().test("a"), fresh().test("a"), original.test("a"), original.lastIndex, original.test("a"), original.lastIndex], [true, true, true, 1, false, 0]);
const sticky = /\d/y;
assertEqual([sticky.test("a1"), ((sticky.lastIndex = 1), sticky.test("a1")), sticky.lastIndex], [false, true, 2]);
assertEqual(Object.freeze(/a/).test("a"), true);
assertThrows(TypeError, () => Object.freeze(/a/g).test("a"));

const match = /(?<year>\d{4})-(?<month>\d\d)(x)?/d.exec("on 2031-04");
assertEqual([[...match], match.index, match.input], [["2031-04", "2031", "04", undefined], 3, "on 2031-04"]);
assertEqual([Object.keys(match), Object.getPrototypeOf(match.groups), { ...match.groups }], [["0", "1", "2", "3", "index", "input", "groups", "indices"], null, { year: "2031", month: "04" }]);
assertEqual([[...match.indices], match.indices.groups.month], [[[3, 10], [3, 7], [8, 10], undefined], [8, 10]]);
match.push("more");
match.extra = 1;
assertEqual([match.length, match.index, match.extra, /a/.exec("a").groups], [5, 3, 1, undefined]);

const many = new RegExp(Array.from({ length: 70 }, (_, i) => `(?<g${i}>.)`).join(""));
assertEqual(many.exec("a".repeat(69) + "z").groups.g69, "z");
assertEqual(/^(?:a|ab)*$/.test("ab".repeat(2000)), true);
assertEqual([new RegExp("12").test("312"), new RegExp("a", "i").test("A"), new RegExp("a").test("A")], [true, true, false]);
