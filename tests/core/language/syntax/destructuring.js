const { a, b: { c = 3 } = {}, ["d"]: d, ...others } = { a: 1, d: 4, e: 5, 6: 7 };
assertEqual([a, c, d, others], [1, 3, 4, { 6: 7, e: 5 }]);
const [first, , third = 9, ...[fourth, ...more]] = "ab😀def";
assertEqual([first, third, fourth, more], ["a", "😀", "d", ["e", "f"]]);
assertThrows(TypeError, () => { const { name } = null; }, "name");
assertThrows(TypeError, () => { const {} = undefined; });
assertThrows(TypeError, () => { const [] = {}; });

let x = 1, y = 2;
[x, y] = [y, x];
const cells = [1, 2];
[cells[0], cells[1]] = [cells[1], cells[0]];
assertEqual([x, y, cells], [2, 1, [2, 1]]);
let node = { next: { next: null, id: 2 }, id: 1 };
({ next: node, id: x } = node);
assertEqual([node.id, x], [2, 1]);
assertEqual(([x, y] = [7, 8, 9]), [7, 8, 9]);

let closed = 0;
const endless = { [Symbol.iterator]: () => ({ next: () => ({}), return: () => (closed++, {}) }) };
const [one] = endless;
[] = endless;
assertThrows(TypeError, () => { [{ x }] = endless; });
function* paused() { [x = yield] = endless; }
const generator = paused();
generator.next();
generator.return();
assertEqual(closed, 4);

// A generator that has ended or thrown is not closed, whenever its `return` was replaced.
{
  let returns = 0;
  const counting = () => (returns++, {});
  function* one() { yield 1; }
  function* failing() { throw new RangeError(); }
  function* replacing() { replaced.return = counting; }
  one.prototype.return = failing.prototype.return = counting;
  const replaced = replacing();
  const [...all] = one();
  const [first, second] = one();
  const [nothing] = replaced;
  assertThrows(RangeError, () => { const [value = 1] = failing(); });
  for (const value of one());
  assertEqual([all, first, second, returns], [[1], 1, undefined, 0]);
  const [only] = one();
  for (const value of one()) break;
  assertEqual(returns, 2);
}
