// Constructor functions, with methods on their prototypes.
"use strict";
const SIZE = 1000000;
function Vector(x, y) {
  this.x = x;
  this.y = y;
}
Vector.prototype.plus = function (other) {
  return new Vector(this.x + other.x, this.y + other.y);
};
const step = new Vector(1, 0.5);
let position = new Vector(0, 0);
for (let i = 0; i < SIZE; i++) position = position.plus(step);
console.log(position.x + position.y);
