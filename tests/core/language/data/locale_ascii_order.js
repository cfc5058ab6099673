// no-gc-stress
// ASCII has a path of its own. A common first letter outside ASCII sends the same pair through ICU.
const texts = Array.from({ length: 128 }, (_, unit) => String.fromCharCode(unit));
texts.push("", "aB", "Ab", "a1", "a01", "a10", "a9b", "A9", "a\0", "1.5", "1.10");
for (const options of [undefined, { numeric: true, caseFirst: "upper" }, { sensitivity: "base" }]) {
  const order = texts.toSorted((a, b) => a.localeCompare(b, "en", options));
  for (let i = 1; i < order.length; i++) {
    const [a, b] = [order[i - 1], order[i]];
    assertEqual(a.localeCompare(b, "en", options), `é${a}`.localeCompare(`é${b}`, "en", options), `${a} ${b}`);
  }
}
