// Usage: node oracle.cjs FOLDER
// Runs each of FOLDER/programs, which NULs separate, and writes a JSON line to FOLDER/results.
const { readFileSync, writeFileSync } = require("node:fs");

const AsyncFunction = (async () => {}).constructor;

async function main(folder) {
  let results = "";
  for (const program of readFileSync(`${folder}/programs`, "utf8").split("\0").filter(Boolean)) {
    const run = new AsyncFunction(`"use strict"; ${program}`);
    results += `${JSON.stringify(await run())}\n`;
  }
  writeFileSync(`${folder}/results`, results);
}

main(process.argv[2]);
