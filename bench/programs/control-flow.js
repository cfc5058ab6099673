// switch, labels, and loops of each kind.
"use strict";
const SIZE = 300000;
const steps = ["push", "add", "skip", "double", "push", "stop"];
let value = 0;
program: for (let i = 0; i < SIZE; i++) {
  let next = 0;
  do {
    switch (steps[next++]) {
      case "push":
        value += i & 15;
        break;
      case "add":
        value += 3;
        break;
      case "double":
        value = (value * 2) % 1000003;
        break;
      case "stop":
        continue program;
    }
  } while (next < steps.length);
}
console.log(value);
