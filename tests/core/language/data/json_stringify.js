assertEqual(JSON.stringify([undefined, () => 1, Symbol(), NaN, -0, , 1e21, 0.5]), "[null,null,null,null,0,null,1e+21,0.5]");
assertEqual(JSON.stringify({ a: undefined, b() {}, [Symbol()]: 1, c: null, 1: true }), '{"1":true,"c":null}');
assertEqual(JSON.stringify(undefined), undefined);
assertEqual(JSON.stringify('"\\/\b\f\n\r\t\x00\x1f\x7fé😀\ud800x\udc00'), '"\\"\\\\/\\b\\f\\n\\r\\t\\u0000\\u001f\x7fé😀\\ud800x\\udc00"');
assertEqual(JSON.stringify([Object(1), Object("s"), Object(false), new Map([[1, 2]]), new Date(0), new Uint8Array([7])]),
  '[1,"s",false,{},"1970-01-01T00:00:00.000Z",{"0":7}]');
assertEqual(JSON.stringify({ k: { toJSON: (key) => key + "!" }, toJSON: 1 }), '{"k":"k!","toJSON":1}');

assertEqual(JSON.stringify({ a: [1, {}], b: [] }, null, 2), '{\n  "a": [\n    1,\n    {}\n  ],\n  "b": []\n}');
assertEqual(JSON.stringify([1], null, "→\ud800abcdefghijk"), "[\n→\ud800abcdefgh1\n]");
assertEqual(JSON.stringify([1], null, 99), "[\n          1\n]");
assertEqual(JSON.stringify({ a: 1, b: { a: 2, c: 3 }, 5: 0 }, ["b", "a", "b", 5, {}]), '{"b":{"a":2},"a":1,"5":0}');
assertEqual(JSON.stringify({ a: 1n, b: 2 }, (key, value) => (key === "a" ? `${value}` : key ? undefined : value)), '{"a":"1"}');

// The keys are listed first, and each value is read when its turn comes.
const changing = { a: { toJSON() { delete changing.b; changing.c = 9; changing.d = 1; return 0; } }, b: 2, c: 3 };
assertEqual(JSON.stringify(changing), '{"a":0,"c":9}');
const shrinking = [{ toJSON() { shrinking.length = 0; return 0; } }, 1];
assertEqual(JSON.stringify(shrinking), "[0,null]");

// A pair of surrogates stays whole wherever the output is cut into pieces.
for (const size of [510, 511, 512, 2046, 2047]) {
  for (const text of ["é".repeat(size) + "😀", "x".repeat(size) + "😀"]) assertEqual(JSON.stringify(text), `"${text}"`);
}

const root = { children: [] };
root.children.push({ parent: root });
assertThrows(TypeError, () => JSON.stringify(root), "circular");
assertThrows(TypeError, () => JSON.stringify({ id: 1n }), "BigInt");
const shared = {};
assertEqual(JSON.stringify([shared, shared]), "[{},{}]");
