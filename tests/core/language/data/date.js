const date = new Date(2024, 6, 4, 15, 6, 7, 89);
assertEqual([date.toISOString(), date.toUTCString(), String(date), date.getDay(), date.getTimezoneOffset()], [
  "2024-07-04T15:06:07.089Z", "Thu, 04 Jul 2024 15:06:07 GMT",
  "Thu Jul 04 2024 15:06:07 GMT+0000 (Coordinated Universal Time)", 4, 0,
]);
assertEqual([8.64e15, -8.64e15, -1, -62198755200000].map((time) => new Date(time).toISOString()), [
  "+275760-09-13T00:00:00.000Z", "-271821-04-20T00:00:00.000Z", "1969-12-31T23:59:59.999Z", "-000001-01-01T00:00:00.000Z",
]);
assertEqual([+new Date(8.64e15 + 1), +new Date(-0.5), Date.UTC(), Date.UTC(99), Date.UTC(2024, -1, 0)],
  [NaN, 0, NaN, 915148800000, Date.UTC(2023, 10, 30)]);

const moved = new Date("2024-01-31");
moved.setMonth(1);
moved.setUTCHours(25, 30);
assertEqual(moved.toJSON(), "2024-03-03T01:30:00.000Z");
const invalid = new Date(NaN);
assertEqual([String(invalid), invalid.toJSON(), invalid.setDate(1), invalid.getMonth()], ["Invalid Date", null, NaN, NaN]);
assertThrows(RangeError, () => invalid.toISOString());
assertEqual(invalid.setFullYear(1970), 0);

for (const text of [
  "2024-07-04T15:06Z", "2024-07-04T17:06:00.0004+02:00", "2024-07-04T10:06:00-0500", "2024-07-04T15:06",
  "2024-07-04 15:06:00", "2024-07-04 15:06:00.000+00", "2024/7/4 15:06", "7/4/24, 3:06 PM", "July 4, 2024 11:06 am EDT",
  "Thu, 04 Jul 2024 15:06:00 GMT", "4-Jul-2024 20:36 GMT+05:30", "Thursday Jul 04 2024 08:06:00 GMT-0700 (Pacific)",
]) {
  assertEqual(Date.parse(text), Date.UTC(2024, 6, 4, 15, 6), text);
}
assertEqual(["2024", "2024-02", "2023-02-29", "Feb 2024", "2024-01-01T24:00"].map(Date.parse),
  [Date.UTC(2024), Date.UTC(2024, 1), Date.UTC(2023, 2), Date.UTC(2024, 1), Date.UTC(2024, 0, 2)]);
for (const bad of ["", "soon", "2024-13-01", "2024-01-32", "31/12/2024", "July 4th, 2024", "2024-07-04T25:00",
  "2024-07-04T15", "2024-07-04-12:00", "1/1/2024 13:00 PM", "1720105567089", "-000000-01-01T00:00:00Z"]) {
  assertEqual(Date.parse(bad), NaN, bad);
}
