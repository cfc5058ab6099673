// fails: fuel
// Each exception leaves thousands of native frames, which takes milliseconds.
const endless = [];
endless.push(endless);
for (let round = 0; round < 1000; round++) assertThrows(RangeError, () => endless.flat(Infinity));
