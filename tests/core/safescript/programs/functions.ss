import expect from "./expect.ss"

sign = (n: number) => {
  label = "zero"
  if n > 0 { label = "positive" } else { if n < 0 { label = "negative" } }
  return label
}
page = (query: string, size: number = 10, exact: boolean = false) => { return [query, size, exact] }
class = (lambda, def) => { return lambda - def }
double = (n) => { return n * 2 }
half = (n) => { return n / 2 }
isEven = (n) => { return n % 2 == 0 }
append = (list, n) => { return arrayAppend({ array: list, element: n }).array }
both = (n) => { return [double(n), map(double, [n])] }
nested = (n) => { return [double(n), override(both, { double: isEven })(n)] }
hashOf = (text) => { return sha256(text).hash }
fakeHash = (data) => { return { hash: "#" + data } }
get = (path) => { return httpRequest({ host: "api.example.com", path }).body }
echo = (method, host, path) => { return { body: method + " " + host + path } }

branches = () => { return expect(map(sign, [1, 0, -1]), "['positive','zero','negative']") }

readsAhead = () => {
  return expect([a, inner], "[7,3]")
  a = b + 1
  if true {
    inner = late + 1
    late = 2
  }
  b = 5
  b = b + 1
}

arguments = () => {
  none = {}
  return expect([page({ query: "q" }), page({ size: none.x, query: "a", query: "b", other: 1, exact: true }),
                 class({ def: 1, lambda: 3 }), class(1, 3)],
                "[['q',10,false],['b',10,true],2,-2]")
}

localTakesAFunctionsName = () => {
  double = double(4)
  return expect(double, "8")
}

localsHoldFunctions = () => {
  first = second
  second = double
  return expect([first({ n: 1 }), map(first, [2])], "[2,[4]]")
}

collections = () => {
  return expect(reduce(append, [0], filter(isEven, map(half, [4, 6, 8]))), "[0,2,4]")
}

appendingNeverChangesAnArray = () => {
  digits = stringSplit({ text: "0123456789012345678901234567890123456789012345678901234567890123456789", delimiter: "" })
  base = reduce(append, [], digits)
  left = append(base, "left")
  right = append(base, "right")
  return expect([base.length, base[70], left[70], right[70], append(left, 1)[70]], "[70,null,'left','right','left']")
}

overrides = () => {
  return expect([override(nested, { double: half })(4), both(4), override(hashOf, { sha256: fakeHash })("x"),
                 override(get, { httpRequest: echo })("/x")],
                "[[2,[true,[true]]],[8,[8]],'#x','GET api.example.com/x']")
}

failsReadingAnUntakenBranch = () => {
  if false { value = 1 }
  return value
}
failsWithoutAnArgument = () => { return double({}) }
failsInAnUnusedStatement = () => {
  return 1
  unused = jsonParse("{")
}
failsInADroppedArgument = () => { return double({ n: 1, other: -"x" }) }
failsMappingText = () => { return map(double, "12") }
