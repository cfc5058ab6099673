// Reflect, descriptors, symbols and freezing.
"use strict";
const SIZE = 80000;
const tag = Symbol("tag");
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const object = Object.create({ base: 1 });
  Object.defineProperty(object, "id", { value: i, enumerable: true });
  Reflect.set(object, tag, 2);
  Object.freeze(object);
  sum += Reflect.ownKeys(object).length + Reflect.get(object, "base") + object[tag];
  sum += Object.getOwnPropertyDescriptor(object, "id").value;
}
console.log(sum);
