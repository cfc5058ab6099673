// no-gc-stress
// Moving every element for each `shift` would run out of fuel.
class Queue extends Array {
  peek() {
    return this[0];
  }
}
const queue = new Queue();
for (let i = 0; i < 100000; i++) queue.push(i);
for (let i = 0; i < 100000; i++) assert(queue.peek() === i && queue.shift() === i);
assertEqual(queue.length, 0);

// An inherited element shows through a hole.
class Padded extends Array {}
Padded.prototype[1] = "inherited";
const padded = new Padded(3);
padded.shift();
assert(Object.hasOwn(padded, 0));
assertEqual(padded[0], "inherited");

const fixed = Object.defineProperty(Queue.of(1, 2), "length", { writable: false });
assertThrows(TypeError, () => fixed.shift());
