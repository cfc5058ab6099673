assertEqual(["abcabc".indexOf("c", 3), "abc".indexOf("", 9), "abc".indexOf("€"), "a€b".indexOf("b")], [5, 3, -1, 2]);
assertEqual(["abcabc".lastIndexOf("ab"), "abcabc".lastIndexOf("ab", 2), "abc".lastIndexOf("", NaN), "abc".lastIndexOf("b", -5)], [3, 0, 3, -1]);
assertEqual(["abc".includes("bc", 2), "abc".startsWith("bc", 1), "abc".endsWith("ab", 2), "a".endsWith("aa")], [false, true, true, false]);
assertEqual("\u0161a".indexOf("a"), 1);
assertThrows(TypeError, () => "abc".startsWith(/a/));

// Repetitive text, on which trying each place in turn would be slow.
const run = "a".repeat(300);
assertEqual(`${run}${run}b${run}`.indexOf(`${run}b`), 300);
assertEqual(`${run}b${run}${run}`.lastIndexOf(`b${run}`), 300);
assertEqual(`${"ab".repeat(200)}ac`.indexOf(`${"ab".repeat(50)}ac`), 300);
assertEqual(`€${run}${run}`.indexOf(`${run}b`), -1);

assertEqual(["a,b,,".split(","), "a::b".split("::"), "".split(","), "".split(""), "abc".split()], [["a", "b", "", ""], ["a", "b"], [""], [], ["abc"]]);
assertEqual(["a,b,c".split(",", 2), "abc".split("", 2), "abc".split(undefined, 0), "😀".split("")], [["a", "b"], ["a", "b"], [], ["\ud83d", "\ude00"]]);

assertEqual(["aXbX".replace("X", "-"), "aXbX".replaceAll("X", "€"), "ab".replaceAll("", "_"), "aaa".replaceAll("aa", "b")], ["a-bX", "a€b€", "_a_b_", "ba"]);
assertEqual("abc".replace("b", "[$$|$&|$`|$'|$1|$<n>|$]$"), "a[$|b|a|c|$1|$<n>|$]$c");
assertEqual("a.a".replaceAll("a", (...all) => all.join("/")), "a/0/a.a.a/2/a.a");
assertEqual("abc".replace({ [Symbol.replace]: (text, other) => [text, other] }, 7), ["abc", 7]);
