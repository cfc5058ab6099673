// An orbit, step by step.
"use strict";
const SIZE = 1000000;
function orbit(steps) {
  let [x, y, vx, vy] = [1, 0, 0, 1.1];
  for (let i = 0; i < steps; i++) {
    const squared = x * x + y * y;
    const pull = 0.001 / (squared * Math.sqrt(squared));
    vx -= x * pull;
    vy -= y * pull;
    x += vx * 0.001;
    y += vy * 0.001;
  }
  return x;
}
console.log(orbit(SIZE).toFixed(6));
