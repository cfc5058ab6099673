function Point(x, y) { this.at = [x, y]; }
const list = function (...items) { return [this, ...items]; };

assertEqual(list.call(1, 2), [1, 2]);
assertEqual(list.apply(1, { 0: "a", length: 2 }), [1, "a", undefined]);
assertEqual(list.bind(1, 2).bind(0, 3)(4), [1, 2, 3, 4]);

const OnAxis = Point.bind(null, 0);
assertEqual([OnAxis.name, OnAxis.length, new OnAxis(5).at], ["bound Point", 1, [0, 5]]);
assert(new Point() instanceof OnAxis);
assertThrows(TypeError, () => new ((() => {}).bind())());

assertEqual(String(Point), "function Point(x, y) { this.at = [x, y]; }");
assertEqual(String((é) => é), "(é) => é");
assertEqual(String(Math.max), "function max() { [native code] }");
assertEqual((async () => {}).constructor.name, "AsyncFunction");
