// Live iterators are compared with a model: a log of additions, in which deleting leaves a gap.
let seed = 5;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const set = new Set();
const log = [];
const open = () => ({ iterator: set.values(), position: 0 });
const readers = [open(), open(), open()];

function read(index) {
  const reader = readers[index];
  while (log[reader.position] === null) reader.position++;
  const { value, done } = reader.iterator.next();
  assertEqual(value, log[reader.position++]);
  if (done) readers[index] = open();
}

for (let step = 0; step < 3000; step++) {
  const key = random(150);
  const isGrowing = step % 1200 < 400;
  if (random(20) < (isGrowing ? 17 : 1)) {
    if (!log.includes(key)) log.push(key);
    set.add(key);
  } else {
    const at = log.indexOf(key);
    assertEqual(set.delete(key), at >= 0);
    if (at >= 0) log[at] = null;
  }
  if (step === 1500) {
    set.clear();
    log.fill(null);
  }
  [3, 20, 150].forEach((period, index) => step % period === 0 && read(index));
}
assertEqual([...set], log.filter((key) => key !== null));
