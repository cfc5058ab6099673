// It starts sparse, and becomes dense on the way.
const length = 17000;
const filled = [];
for (let i = length - 1; i >= 0; i -= 4) filled[i] = i;
assertEqual([filled.length, filled[length - 1], filled[3], 2 in filled], [length, length - 1, 3, false]);
assertEqual(filled.reduce((count) => count + 1, 0), length / 4);

// A property that a dense array cannot hold keeps it sparse.
const pinned = [];
Object.defineProperty(pinned, length, { value: "last" });
for (let i = length - 1; i >= 0; i -= 4) pinned[i] = i;
assertThrows(TypeError, () => (pinned[length] = 0));
assertEqual([pinned[length], pinned[3]], ["last", 3]);
