// split, join, trim, pad, case and search.
"use strict";
const SIZE = 60000;
let sum = 0;
for (let i = 0; i < SIZE; i++) {
  const cells = ` ${i} ; Widget Pro ; in stock `.split(";").map((cell) => cell.trim());
  const line = [cells[0].padStart(8, "0"), cells[1].toUpperCase(), cells[2].replace(" ", "_")].join("|");
  sum += line.indexOf("PRO") + line.slice(-5).length + Number(line.startsWith("000"));
}
console.log(sum);
