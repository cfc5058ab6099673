// no-gc-stress
let depth = 0;
const deep = JSON.parse('{"a":['.repeat(20000) + "]}".repeat(20000));
for (let level = deep; level !== undefined; level = level.a[0]) depth++;
assertEqual(depth, 20000);

assertThrows(RangeError, () => JSON.stringify(deep));
assertThrows(RangeError, () => structuredClone(deep));
assertThrows(RangeError, () => JSON.parse("[".repeat(20000) + "]".repeat(20000), (key, value) => value));

const long = "abc".repeat(30000);
assertEqual(JSON.parse(JSON.stringify({ [long]: long })), { [long]: long });
