import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  // Programs for the sandbox have a top-level `return` and the host's globals.
  { ignores: ["bench/", "build*/", "examples/", "tests/", "**/dist/", "**/generated/"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  // tsc checks names, and knows each file's globals.
  { rules: { "no-undef": "off" } },
];
