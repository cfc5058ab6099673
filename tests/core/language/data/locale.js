for (const [number, options, text] of [
  [1234567.891, undefined, "1,234,567.891"],
  [999.9996, undefined, "1,000"],
  [-0, undefined, "-0"],
  [1e21, undefined, "1,000,000,000,000,000,000,000"],
  [-Infinity, undefined, "-∞"],
  [10n ** 21n, undefined, "1,000,000,000,000,000,000,000"],
  [1.005, { maximumFractionDigits: 2 }, "1.01"],
  [12345, { useGrouping: false, minimumFractionDigits: 1 }, "12345.0"],
  [7, { minimumIntegerDigits: 2 }, "07"],
  [0.256, { style: "percent" }, "26%"],
  [-0.5, { style: "currency", currency: "usd" }, "-$0.50"],
  [1234.5, { style: "currency", currency: "JPY" }, "¥1,235"],
  [-9.99, { style: "currency", currency: "EUR", currencySign: "accounting" }, "(€9.99)"],
  [1234567, { notation: "compact" }, "1.2M"],
  [1234, { maximumSignificantDigits: 2, signDisplay: "always" }, "+1,200"],
  [50, { style: "unit", unit: "kilometer-per-hour" }, "50 km/h"],
]) {
  assertEqual(number.toLocaleString("en-US", options), text);
}
assertThrows(TypeError, () => (1).toLocaleString("en", { style: "currency" }));
assertThrows(RangeError, () => (1).toLocaleString("en", { style: "unit", unit: "meter scale/9" }));
assertThrows(RangeError, () => (1).toLocaleString("en", { minimumFractionDigits: 3, maximumFractionDigits: 2 }));

const date = new Date("2024-07-04T00:06:07.089Z");
assertEqual([date.toLocaleString(), date.toLocaleDateString(), date.toLocaleTimeString()],
  ["7/4/2024, 12:06:07 AM", "7/4/2024", "12:06:07 AM"]);
for (const [options, text] of [
  [{ weekday: "long", year: "numeric", month: "long", day: "numeric" }, "Thursday, July 4, 2024"],
  [{ month: "short", day: "numeric", hour: "numeric", minute: "2-digit" }, "Jul 4, 12:06 AM"],
  [{ hour: "2-digit", minute: "2-digit", hour12: false, timeZone: "UTC", timeZoneName: "short" }, "00:06 UTC"],
  [{ weekday: "short", hour: "numeric" }, "Thu 12 AM"],
  [{ dateStyle: "long", timeStyle: "short" }, "July 4, 2024 at 12:06 AM"],
]) {
  assertEqual(date.toLocaleString("default", options), text);
}
assertThrows(RangeError, () => date.toLocaleString("en", { month: "wide" }));

const sorted = (words, options) => words.toSorted((a, b) => a.localeCompare(b, undefined, options));
assertEqual(sorted(["b", "Zoe", "é", "A", "a", "f", "e"]), ["a", "A", "b", "e", "é", "f", "Zoe"]);
assertEqual(sorted(["f10", "f2", "F1", "é10", "é9"], { numeric: true }), ["é9", "é10", "F1", "f2", "f10"]);
assertEqual(["base", "accent", "case"].map((sensitivity) => ["A", "á"].map((s) => "a".localeCompare(s, "en", { sensitivity }))),
  [[0, 0], [0, -1], [-1, 0]]);
assertEqual("é".localeCompare("e\u0301"), 0);
assertEqual(["Àb".toLocaleLowerCase(), "iß".toLocaleUpperCase("en-US")], ["àb", "ISS"]);
assertEqual(new Date(0).toLocaleDateString("en-US", { timeZone: "etc/Utc" }), "1/1/1970");

// An option must be valid even where it has no effect.
for (const name of ["currency", "currencyDisplay", "currencySign", "unit", "unitDisplay", "compactDisplay", "localeMatcher"]) {
  assertThrows(RangeError, () => (1).toLocaleString("en-US", { [name]: "x" }), name);
}
assertThrows(RangeError, () => new Date(0).toLocaleString("en-US", { formatMatcher: "x" }), "formatMatcher");
assertThrows(RangeError, () => "a".localeCompare("b", "en-US", { localeMatcher: "x" }), "localeMatcher");
assertEqual((1).toLocaleString("en-US", { currency: "EUR", unit: "meter", localeMatcher: "lookup" }), "1");
