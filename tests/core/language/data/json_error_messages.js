// Programs return these in their reports, so each is Node's to the letter.
const at = (position) => `JSON at position ${position} (line 1 column ${position + 1})`;
const messages = [
  ["", "Unexpected end of JSON input"],
  ["[1,", "Unexpected end of JSON input"],
  [undefined, '"undefined" is not valid JSON'],
  [{}, '"[object Object]" is not valid JSON'],
  ["not json", `Unexpected token 'o', "not json" is not valid JSON`],
  ["<html><body>502 Bad Gateway", `Unexpected token '<', "<html><bod"... is not valid JSON`],
  ['{"total": 12, "ok": True, "items": []}', `Unexpected token 'T', ..."12, "ok": True, "ite"... is not valid JSON`],
  ['{"total": 12, "name": é}', `Unexpected token 'é', ...", "name": é}" is not valid JSON`],
  ["{a:1}", `Expected property name or '}' in ${at(1)}`],
  ['{"a":1,}', `Expected double-quoted property name in ${at(7)}`],
  ['{"a" 1}', `Expected ':' after property name in ${at(5)}`],
  ['{"a":1', `Expected ',' or '}' after property value in ${at(6)}`],
  ["[1 2]", `Expected ',' or ']' after array element in ${at(3)}`],
  ["1 x", `Unexpected non-whitespace character after ${at(2)}`],
  ['"a', `Unterminated string in ${at(2)}`],
  ['"\t"', `Bad control character in string literal in ${at(1)}`],
  ['"\\x"', `Bad escaped character in ${at(2)}`],
  ['"\\u12"', `Bad Unicode escape in ${at(5)}`],
  ["01", `Unexpected number in ${at(1)}`],
  ['t"', `Unexpected string in ${at(1)}`],
  ["-", `No number after minus sign in ${at(1)}`],
  ["1.", `Unterminated fractional number in ${at(2)}`],
  ["1e", `Exponent part is missing a number in ${at(2)}`],
  ["[1\r\n\r2]", "Expected ',' or ']' after array element in JSON at position 5 (line 3 column 1)"],
];
for (const [text, message] of messages) {
  assertEqual(assertThrows(SyntaxError, () => JSON.parse(text)).message, message);
}
