import expect from "./expect.ss"

truthy = (box) => { return box.v ? 1 : 0 }

arithmetic = () => {
  return expect([1 + 2 * 3, (1 + 2) * 3, 9 - 4 - 3, 1 / 4, -9 % 4, 0.1 * 3, 2147483647 + 1],
                "[7,9,2,0.25,-1,0.30000000000000004,2147483648]")
}

numbersPrintAsInJavaScript = () => {
  big = 1000000000000000000000
  parts = [big, " ", big / 10, " ", 1 / 10000000, " ", 1 / 1000000, " ", -0, " ", -1 / 0, " ", 5 % 0]
  return expect(stringConcat(parts).result,
                "'1e+21 100000000000000000000 1e-7 0.000001 0 -Infinity NaN'")
}

equality = () => {
  list = [1]
  none = {}
  nothing = jsonParse("null").value
  return expect([1 == 1.0, "1" == 1, true == 1, list == list, list == [1], nothing == none.x,
                 none.x == none.y, 0 / 0 != 0 / 0, false == 2 < 1],
                "[true,false,false,true,false,false,true,true,true]")
}

truth = () => {
  boxes = [{ v: 0 }, { v: "" }, { v: 0 / 0 }, {}, { v: jsonParse("null") }, { v: [] }, { v: {} }, { v: "0" }]
  return expect(map(truthy, boxes), "[0,0,0,0,0,1,1,1]")
}

indexing = () => {
  xs = [5, 6]
  return expect([xs[1], xs[2], xs[-1], xs[0.5], xs.length, xs.other, xs[jsonParse("0")]],
                "[6,null,null,null,2,null,5]")
}

keyOrder = () => {
  return expect(({ b: 1, "10": 2, a: 3, "2": 4, b: 5, "01": 6 }), "{'2':4,'10':2,'b':5,'a':3,'01':6}")
}

keysAreOnlyData = () => {
  record = { "__proto__": { hidden: 1 }, constructor: 2, then: 3, toJSON: 4 }
  return expect([record, record.hidden, {}.toString, {}.__proto__],
                "[{'__proto__':{'hidden':1},'constructor':2,'then':3,'toJSON':4},null,null,null]")
}

stringsAreOnlyData = () => {
  text = "\"); throw 1; // ${x} {y} \\u0041 $0 '''
"
  return expect(stringSplit({ text, delimiter: "" }).length, "39")
}

largeIntegersKeepTheirDigits = () => {
  ids = jsonParse("[9007199254740993, 9007199254740992, 9007199254740993]")
  return expect([ids[0], ids[0] == ids[1], ids[0] == ids[2], ids[0] + 0, stringConcat(["#", ids[0]]).result],
                "[9007199254740993,false,true,9007199254740992,'#9007199254740993']")
}

resultsStandForTheirValues = () => {
  lower = stringLower("AB")
  parts = stringSplit({ text: "x y", delimiter: " " })
  changed = stringReplace({ haystack: lower, needle: "a", replacement: "c" })
  return expect([lower, lower + "!", lower == "ab", parts[1], parts.length, changed + "", changed.count,
                 jsonParse("{\"id\":7}").id, -jsonParse("2"), !jsonParse("0")],
                "[{'result':'ab'},'ab!',true,'y',2,'cb',1,7,-2,true]")
}

longChain = () => {
  return expect(1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 +
                1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1, "40")
}

failsAddingKinds = () => { return "a" + 1 }
failsAddingBooleans = () => { return true + true }
failsOrderingStrings = () => { return "a" < "b" }
failsNegatingText = () => { return -"1" }
failsReadingAString = () => { return "abc".length }
failsIndexingARecord = () => { return { a: 1 }["a"] }
failsUsingAPlainRecordAsItsField = () => { return { result: "a" } + "b" }
