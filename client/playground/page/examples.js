/**
 * @typedef {object} Example
 * @property {string} title
 * @property {"sandscript" | "safescript"} language
 * @property {string} source
 * @property {string} args
 * @property {string} [tools]
 */

/** @type {Example[]} */
export const examples = [
  {
    title: "SandScript: step through a function",
    language: "sandscript",
    args: '{"text": "the sand runs and the glass turns"}',
    source: `// Click a line number to set a breakpoint.
function countWords(text) {
  const counts = {};
  for (const word of text.split(" ")) {
    counts[word] = (counts[word] ?? 0) + 1;
  }
  return counts;
}

const tally = countWords(args.text);
const ranked = Object.entries(tally).sort((a, b) => b[1] - a[1]);
console.log("distinct words:", ranked.length);
ranked[0];
`,
  },
  {
    title: "SandScript: answer an agent's tools",
    language: "sandscript",
    args: '{"cities": ["Oslo", "Lima"]}',
    tools: "Weather.celsius:async",
    source: `// Both calls are out at once. Answer each with a number, in any order.
const degrees = await Promise.all(args.cities.map((city) => Weather.celsius(city)));
const warmest = args.cities[degrees.indexOf(Math.max(...degrees))];
console.log(\`\${warmest} is the warmest\`);
({ warmest, degrees });
`,
  },
  {
    title: "SandScript: run out of fuel",
    language: "sandscript",
    args: "{}",
    source: `// No catch block sees a quota.
let turns = 0;
try {
  while (true) turns++;
} catch (error) {
  console.log("never printed");
}
`,
  },
  {
    title: "Safescript: see where a token goes",
    language: "safescript",
    args: '{"token": "t0ken", "city": "Oslo"}',
    source: `// Edit the program and watch its flows change.
// Answer each request with, say, {"status": 200, "body": "sunny"}.
main = (token: string, city: string): number => {
  forecast = httpRequest({
    host: "weather.example.com",
    path: "/today?city=" + urlEncode(city).encoded,
  })
  posted = httpRequest({
    host: "chat.example.com",
    method: "POST",
    path: "/messages",
    headers: { authorization: "Bearer " + token },
    body: forecast.body,
  })
  return posted.status
}
`,
  },
  {
    title: "Safescript: map, filter and reduce",
    language: "safescript",
    args: '{"numbers": [3, -1, 4, -1, 5]}',
    source: `isPositive = (n: number): boolean => { return n > 0 }
square = (n: number): number => { return n * n }
add = (total: number, n: number): number => { return total + n }

main = (numbers: number[]): number => {
  return reduce(add, 0, map(square, filter(isPositive, numbers)))
}
`,
  },
];
