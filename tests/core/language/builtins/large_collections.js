// no-gc-stress
// Each loop would run out of fuel if one step took time in proportion to the size.
const count = 100000;
const queue = Array.from({ length: count }, (_, index) => index);
for (let round = 0; round < count; round++) queue.push(queue.shift());
for (let round = 0; round < count; round++) queue.unshift(queue.pop());
for (let round = 0; round < count; round++) queue.push(...queue.splice(0, 1));
assertEqual([queue.length, queue[0], queue.at(-1)], [count, 0, count - 1]);

const recent = new Map(queue.entries());
for (let key = count; key < 2 * count; key++) {
  recent.delete(recent.keys().next().value);
  recent.set(key, key);
}
assertEqual([recent.size, recent.keys().next().value], [count, count]);

// Indexes that keep doubling do not make an array hold all the holes between them.
const scattered = [];
for (let index = 1; index < 2 ** 32; index *= 2) scattered[index] = index;
assertEqual([scattered.length, Object.keys(scattered).length], [2 ** 31 + 1, 32]);
