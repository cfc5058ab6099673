// no-gc-stress
// Were any of these quadratic, it would need billions of steps.
const run = "a".repeat(400_000);
const half = run.slice(200_000);
assertEqual([run.indexOf(`${half}b`), run.lastIndexOf(`b${half}`), run.split(`${half}b`).length], [-1, -1, 1]);
assertEqual([/[a-z]+\d/.test(run), /.*b/.test(run), run.replace(/(\w+)@/g, "").length], [false, false, 400_000]);

const url = new URL("https://a.example/");
for (let i = 0; i < 10_000; i++) url.searchParams.append("k", i);
assert(url.href.endsWith("&k=9999"));
