// Prints seeded random patterns and subjects, with what Node makes of each.
// Usage: node generate_cases.mjs SEED PATTERNS
// A line is: flags, pattern, subject, start, outcome. Text is in hexadecimal UTF-16, after an "x".

import process from "node:process";

let state = Number(process.argv[2]);
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (choices) => choices[below(choices.length)];
const joined = (count, make, glue = "") => Array.from({ length: count }, make).join(glue);

const PLAIN = [..."aaaabbbcA1 -"];
const LATIN1 = [...PLAIN, ..."\nKs_éÉÿµß"];
const WIDE = [...LATIN1, ..."ſ\u212aΣσςŸ\u2028😀😀𐐀𐐨", "\ud83d", "\ude00"];
const CLASSES = String.raw`. \d \D \w \W \s \S [ab] [^a] [a-c] [^\W1] [\s\S] [^] [] [à-ÿ] [^σ] [K-S]
  [\u0100-\u03a3] \p{Lu} \P{Ll} [^\p{L}] \p{sc=Greek} \u{1f600} \ud83d \x61`.split(/\s+/);
const ASSERTIONS = ["^", "$", "\\b", "\\B"];
const QUANTIFIERS = ["*", "*", "+", "+", "?", "{2}", "{0}", "{1}", "{0,2}", "{1,3}", "{2,}"];
const TOKENS = String.raw`\ \ \ ( ) ) [ ] ] { } | ^ $ * + ? . - , < > = ! (?: (?= (?<! (?<n> k<n> k
  0 1 2 8 a b c d u x p{L} u{61} u0061 x41 {1} {2,1} _ /`.split(/\s+/);

function term(alphabet, depth) {
  const kind = below(depth > 0 ? 20 : 14);
  if (kind === 0) return pick(ASSERTIONS);
  if (kind === 14) return `${pick(["(?=", "(?!", "(?<=", "(?<!"])}${pattern(alphabet, depth - 1)})`;
  let atom;
  if (kind === 1 && below(2)) atom = `\\${1 + below(2)}`;
  else if (kind < 9) atom = pick(alphabet);
  else if (kind < 14) atom = pick(CLASSES);
  else atom = `${pick(["(", "(", "(?:"])}${pattern(alphabet, depth - 1)})`;
  return below(2) ? atom : atom + pick(QUANTIFIERS) + pick(["", "", "?"]);
}

function pattern(alphabet, depth) {
  const alternative = () => joined(below(8) ? 1 + below(3) : 0, () => term(alphabet, depth));
  return joined(pick([1, 1, 1, 2, 3]), alternative, "|");
}

const hex = (text) =>
  "x" + joined(text.length, (_, i) => text.charCodeAt(i).toString(16).padStart(4, "0"));
const splitsPair = (text, index) => index > 0 && text.codePointAt(index - 1) > 0xffff;

// Null where V8 departs from the standard: with the flag u, it may stop inside a surrogate pair.
function outcome(source, flags, subject, start) {
  let regexp;
  try {
    regexp = new RegExp(source, flags + "dg");
  } catch {
    return "error";
  }
  regexp.lastIndex = start;
  const bounds = regexp.exec(subject)?.indices.flatMap((pair) => pair ?? [-1, -1]) ?? [];
  if (regexp.unicode && [start, ...bounds].some((index) => splitsPair(subject, index))) return null;
  return bounds.join(",") || "none";
}

const lines = [];
for (let i = 0; i < Number(process.argv[3]); i++) {
  const alphabet = pick([PLAIN, PLAIN, LATIN1, WIDE]);
  const source = below(4) ? pattern(alphabet, 2) : joined(1 + below(7), () => pick(TOKENS));
  const flags = [..."imsu"].filter(() => below(3) === 0).join("") + (below(8) ? "" : "y");
  for (let j = 0; j < 4; j++) {
    const subject = joined(below(14), () => pick(below(6) ? alphabet : source.split("")));
    const start = below(4) ? 0 : below(subject.length + 1);
    const result = outcome(source, flags, subject, start);
    if (result !== null) lines.push(`g${flags} ${hex(source)} ${hex(subject)} ${start} ${result}\n`);
  }
}
process.stdout.write(lines.join(""));
