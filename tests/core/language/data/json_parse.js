assertEqual(JSON.parse(' {"a" :\r\n[1, -2.5e1, true, false, null, "x", {}, []]}\t'), {
  a: [1, -25, true, false, null, "x", {}, []],
});
assertEqual(JSON.parse("[-0, 0.1, 1e999, 1e-999, 2147483648, 9007199254740993]"), [
  -0, 0.1, Infinity, 0, 2147483648, 9007199254740992,
]);
assertEqual(JSON.parse('"\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\uD800 é—😀"'), '"\\/\b\f\n\r\té\ud800 é—😀');

// Integer keys come first, the last duplicate wins in the first one's place, and no key is special.
assertEqual(Object.keys(JSON.parse('{"b":1,"2":2,"a":3,"1":4}')), ["1", "2", "b", "a"]);
assertEqual(JSON.parse('{"a":1,"b":2,"\\u0061":3}'), { a: 3, b: 2 });
assertEqual(Object.keys(JSON.parse('{"__proto__":null,"":1}')), ["__proto__", ""]);

// Neighbours whose keys agree in part, in either width of text.
const rows = [
  { id: 1, description: 2, z: 3 },
  { id: 1, description: 2 },
  { id: 1, descriptioN: 2, z: 3, more: 4 },
  { ie: 1 },
  { 'i"': 1, "a\\": { id: { id: 1 } } },
  { id: 1, description: 2, z: 3 },
];
for (const tail of ["narrow", "wide—"]) {
  assertEqual(JSON.parse(JSON.stringify([rows, tail])), [rows, tail]);
}

// Sizes on both sides of each internal threshold.
for (const size of [1, 7, 8, 9, 15, 16, 17, 64, 65, 128, 129, 255, 256, 257, 513]) {
  for (const last of ["", "\n", "é", "😀"]) {
    const text = "x".repeat(size) + last;
    assertEqual(JSON.parse(JSON.stringify([text, { [text]: text }])), [text, { [text]: text }]);
  }
}
for (const size of [64, 65, 128, 129]) {
  const list = Array.from({ length: size }, (_, i) => i);
  const record = Object.fromEntries(list.map((i) => [`k${i}`, [i]]));
  assertEqual(JSON.parse(JSON.stringify([list, record])), [list, record]);
}

for (const bad of ["", "{", "[1,]", '{"a":1,}', "{a:1}", "'a'", "01", "1.", ".5", "+1", "-", "1e", "tru",
  "nulll", '"a', '"\n"', '"\\x"', '"\\u12"', '{"a" 1}', "[1 2]", "[}", "\ufeff1", "\u00a01", "NaN"]) {
  assertThrows(SyntaxError, () => JSON.parse(bad));
}
assertThrows(SyntaxError, () => JSON.parse('{\n  "a": 1,\n}'), "position 12 (line 3 column 1)");

const visits = [];
const revived = JSON.parse('{"a":[1,2],"b":3}', function (key, value) {
  visits.push(key);
  return key === "b" ? undefined : typeof value === "number" ? value * 2 : value;
});
assertEqual(revived, { a: [2, 4] });
assertEqual(visits, ["0", "1", "a", "b", ""]);
