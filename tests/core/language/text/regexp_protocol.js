// An unmodified RegExp takes quick paths, and a subclass takes the general ones. Both must agree.
class Derived extends RegExp {}

for (const Kind of [RegExp, Derived]) {
  const re = (literal) => new Kind(literal.source, literal.flags);
  assertEqual(["a1b22".match(re(/\d+/g)), "a".match(re(/\d/g)), "a1".match(re(/\d/)).index], [["1", "22"], null, 1]);
  assertEqual(["😀".match(re(/(?:)/g)).length, "😀".match(re(/(?:)/gu)).length, "aaba".match(re(/a/gy))], [3, 2, ["a", "a"]]);
  assertEqual([..."a1b".matchAll(re(/\d*/g))].map((m) => `${m.index}:${m[0]}`), ["0:", "1:1", "2:", "3:"]);
  assertEqual(["abc".search(re(/c/g)), "abc".search(re(/c/y))], [2, -1]);

  assertEqual("2031-04".replace(re(/(\d+)-(\d+)/), "$2/$01 $3 $20 $0"), "04/2031 $3 040 $0");
  assertEqual("ab".replace(re(/(?<x>a)|(?<y>c)/), "[$<x>$<y>$<z>$<]"), "[a$<]b");
  assertEqual("a1b".replace(re(/(?<d>\d)(x)?/g), (...all) => JSON.stringify(all)), 'a["1","1",null,1,"a1b",{"d":"1"}]b');
  assertEqual(["abc".replace(re(/x*/g), "-"), "1234567".replace(re(/\B(?=(\d{3})+$)/g), ",")], ["-a-b-c-", "1,234,567"]);

  assertEqual(["a, b,c".split(re(/,\s*/)), "a1b".split(re(/(\d)|(x)/)), "abc".split(re(/(?:)/), 2)], [["a", "b", "c"], ["a", "1", undefined, "b"], ["a", "b"]]);
  assertEqual(["".split(re(/x*/)), "".split(re(/x/)), "a,".split(re(/,/y)), "a😀".split(re(/(?:)/u))], [[], [""], ["a", ""], ["a", "😀"]]);
  assertEqual("camelCaseText".split(re(/(?=[A-Z])/)), ["camel", "Case", "Text"]);

  const used = re(/a/g);
  used.lastIndex = 2;
  assertEqual([[..."aaa".matchAll(used)].length, "aaa".search(used), used.lastIndex], [1, 0, 2]);
  assertEqual(["aaa".replace(used, () => used.lastIndex), used.lastIndex], ["000", 0]);
  assertThrows(TypeError, () => "a".replaceAll(re(/a/), ""));
  assertThrows(TypeError, () => "a".matchAll(re(/a/)));
}

assertEqual(["a.b".match(".")[0], [..."a.b".matchAll(".")].length, "a.b".search("\\.")], ["a", 3, 1]);

const scripted = /x/g;
const results = [{ 0: "cd", index: 2, length: 1 }, { 0: "a", index: 0, length: 1 }, { 0: "toolong", index: 5, length: 1 }];
scripted.exec = () => results.shift() ?? null;
assertEqual("abcdef".replace(scripted, "<$&$'>"), "ab<cdef>e<toolong>");
