// In this folder, each function without parameters must succeed, unless its name starts with
// "fails". They run on the engine, and transpiled on Node and on Python.

// In `json`, single quotes stand for double ones.
expect = (actual, json: string) => {
  written = jsonStringify({ value: [actual] }).text
  wanted = "[" + stringReplace({ haystack: json, needle: "'", replacement: "\"" }) + "]"
  return assert({ condition: written == wanted, message: written + " is not " + wanted })
}
