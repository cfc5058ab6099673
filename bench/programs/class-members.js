// Fields, private names, accessors, super and instanceof.
"use strict";
const SIZE = 300000;
class Shape {
  #visits = 0;
  get visits() {
    return ++this.#visits;
  }
  area() {
    return 1;
  }
}
class Square extends Shape {
  constructor(side) {
    super();
    this.side = side;
  }
  area() {
    return super.area() * this.side * this.side;
  }
}
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const shape = i % 3 === 0 ? new Shape() : new Square(i % 10);
  sum += shape.area() + shape.visits + Number(shape instanceof Square);
}
console.log(sum);
