// no-gc-stress
// Each turn of this recursion takes so much native stack that its bytes run out before any count of
// calls does. The built-ins that use the most stack, and never check it, must still fit there.

const deepPattern = (salt) => "(a|b".repeat(199) + salt + ")*c".repeat(199);
const large = (1n << 260000n) - 12345n;
let completed = 0;

function useMuchStack() {
  assert(new RegExp(deepPattern(completed)).test("c"));
  assertEqual((large * large) / large, large);
  assertEqual(new Date(0).toLocaleDateString("en-US"), "1/1/1970");
  assert("é".localeCompare("f") < 0);
}

function dive() {
  try {
    JSON.stringify({ toJSON: JSON.stringify.bind(null, { toJSON: dive }) });
  } catch (error) {
    assert(error instanceof RangeError);
  }
  if (completed === 3) return;
  useMuchStack();
  completed++;
}

dive();
assertEqual(completed, 3);
