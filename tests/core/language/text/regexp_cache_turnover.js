// no-gc-stress
const kept = /^kept$/;
for (let i = 0; i < 1500; i++) {
  assertEqual(new RegExp(`^id-${i}[a-z]$`).test(`id-${i}x`), true);
  assert(kept.test("kept") && !/^again$/.test("kept"));
}
