let closed = 0;
function* naturals() {
  try {
    for (let n = 0; ; n++) yield n;
  } finally {
    closed++;
  }
}
const chain = naturals().drop(1).filter((n) => n % 2).map((n, index) => n * index);
assertEqual([chain.flatMap((n) => [n, -n]).drop(2).take(3).toArray(), closed], [[3, -3, 10], 1]);
assertEqual([naturals().find((n) => n > 2), naturals().every((n) => n < 2), closed], [3, false, 3]);
assertThrows(SyntaxError, () => naturals().map(() => { throw new SyntaxError(); }).next());
assertEqual(closed, 4);

const nested = naturals().flatMap(naturals);
nested.next();
assertEqual([nested.return(), closed], [{ value: undefined, done: true }, 6]);

assertEqual([1, 2, 3].values().reduce((a, b) => a + b), 6);
assertThrows(TypeError, () => [].values().reduce(() => 0));
assertThrows(RangeError, () => naturals().take(-1));
assertThrows(TypeError, () => naturals().flatMap(() => "text").next());
const reentrant = naturals().map(() => reentrant.next());
assertThrows(TypeError, () => reentrant.next(), "already running");

let left = 2;
assertEqual(Iterator.from({ next: () => ({ value: left, done: left-- === 0 }) }).toArray(), [2, 1]);
assertThrows(TypeError, () => new Iterator());
