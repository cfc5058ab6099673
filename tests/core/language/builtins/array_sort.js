assertEqual([10, 9, 1, "b", null, true].sort(), [1, 10, 9, "b", null, true]);
const holey = [3, , undefined, 1].sort();
assertEqual([Object.entries(holey), holey.length], [[["0", 1], ["1", 3], ["2", undefined]], 4]);
assertEqual([3, , 1].toSorted(), [1, 3, undefined]);
assertThrows(TypeError, () => [].sort(null), "comparison function");

let seed = 11;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const byId = (a, b) => a.id - b.id;
for (const length of [2, 5, 63, 64, 200]) {
  const rows = Array.from({ length }, (_, id) => ({ id, rank: random(7) }));
  const ranks = [0, 1, 2, 3, 4, 5, 6].map((rank) => rows.filter((row) => row.rank === rank));
  assertEqual(rows.toSorted((a, b) => a.rank - b.rank), ranks.flat(), "stable");
  // A comparator that never answers 0 orders ties as it does in Node.
  assertEqual(rows.toSorted((a, b) => (a.rank < b.rank ? -1 : 1)), ranks.flat());
  assertEqual(
    rows.toSorted((a, b) => (a.rank > b.rank ? 1 : -1)),
    ranks.flatMap((tied) => tied.toReversed()),
  );
  assertEqual(rows.toSorted(() => random(3) - 1).sort(byId), rows, "an inconsistent comparator");

  const emptied = rows.toReversed();
  assertEqual(emptied.sort((a, b) => ((emptied.length = 0), byId(a, b))), rows);
  const interrupted = [...rows];
  assertThrows(SyntaxError, () => interrupted.sort(() => { throw new SyntaxError("stop"); }));
  assertEqual(interrupted, rows);
}

// The default order is by code unit, however long a common start is.
const texts = ["", "\0", "a", "a\0", "abcdef", "abcdefa", "abcdefb", "ÿz", "Āz", "āa", "😀", "\uffff"];
assertEqual(texts.toReversed().sort(), texts);
