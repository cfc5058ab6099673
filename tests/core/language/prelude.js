// The assertions that every script in this folder may use. README.md describes them.

function assert(condition, message) {
  if (!condition) throw new Error(message ?? "assertion failed");
}

function assertEqual(actual, expected, message) {
  if (Object.is(actual, expected)) return;
  const show = (value) => {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (Object.is(value, -0)) return "-0";
    return Object(value) === value ? Object.prototype.toString.call(value) : String(value);
  };
  const compare = (left, right, path) => {
    if (Object.is(left, right)) return;
    const fail = (detail) => {
      throw new Error(`${message ? `${message}: ` : ""}${path} ${detail}`);
    };
    if (typeof left !== "object" || typeof right !== "object" || !left || !right) {
      fail(`is ${show(left)}, not ${show(right)}`);
    }
    if (Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) {
      fail(`is ${show(left)}, with another prototype than ${show(right)}`);
    }
    if (Array.isArray(left)) compare(left.length, right.length, `${path}.length`);
    if (left instanceof Map || left instanceof Set) compare([...left], [...right], `[...${path}]`);
    if (left instanceof Date) compare(left.getTime(), right.getTime(), `${path}.getTime()`);
    if (left instanceof RegExp) compare(String(left), String(right), `String(${path})`);
    const keys = Object.keys(left);
    const rightKeys = Object.keys(right);
    if (keys.length !== rightKeys.length || keys.some((key, i) => key !== rightKeys[i])) {
      fail(`has the keys [${keys}], not [${rightKeys}]`);
    }
    for (const key of keys) compare(left[key], right[key], `${path}[${key}]`);
  };
  compare(actual, expected, "value");
}

function assertThrows(type, action, mentions = "") {
  try {
    action();
  } catch (error) {
    if (!(error instanceof type)) throw new Error(`threw ${error}, not a ${type.name}`);
    if (mentions && !error.message.includes(mentions)) {
      throw new Error(`"${error.message}" does not mention "${mentions}"`);
    }
    return error;
  }
  throw new Error(`threw nothing, not a ${type.name}`);
}

async function assertRejects(type, promise, mentions) {
  const replay = await promise.then(
    () => () => {},
    (error) => () => {
      throw error;
    },
  );
  return assertThrows(type, replay, mentions);
}
