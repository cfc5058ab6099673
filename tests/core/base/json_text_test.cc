#include "core/base/json_text.h"

#include <gtest/gtest.h>

namespace sandglass {
namespace {

TEST(JsonText, FormatsWithoutChangingValues) {
  const std::string json =
      R"( {"b": [1e999, -0, [], {}], "1": {"s": "\ud800"}, "n": 12345678901234567890123} )";
  EXPECT_EQ(*FormatJson(json),
            R"({"b":[1e999,-0,[],{}],"1":{"s":"\ud800"},"n":12345678901234567890123})");
  EXPECT_EQ(*FormatJson(R"({"a":[1,[],{"b":null}]})", 2),
            "{\n  \"a\": [\n    1,\n    [],\n    {\n      \"b\": null\n    }\n  ]\n}");
}

TEST(JsonText, RefusesWhatIsNotOneValue) {
  for (const char* json :
       {"",   "[", "[1,]", "{,}", "{\"a\"}", "{\"a\":}", "{1:2}",   "[1}",       "1 2",    "01",
        "1.", "-", "1e",   "tru", "'a'",     "\"a",      "\"\\x\"", "\"\\u12\"", "\"\n\"", "]"}) {
    EXPECT_FALSE(FormatJson(json).ok()) << json;
  }
  EXPECT_EQ(FormatJson("{\n  \"a\": x}").failure().message,
            "invalid JSON: unexpected character at line 2, column 8");
}

TEST(JsonText, NamesTheUsualSlips) {
  const std::pair<const char*, const char*> slips[] = {
      {" \n", "the text is empty"},      {"[1,\n]", "remove the comma"},
      {"// Note\n1", "no comments"},     {"```json\n1\n```", "code fence"},
      {"[-Infinity]", "no such number"}, {"{a: 1}", "double quotes"},
      {"['a']", "double quotes"},        {R"("C:\Users")", "backslash"},
      {"\"a\nb\"", "line break"},
  };
  for (const auto& [json, cause] : slips) {
    EXPECT_NE(FormatJson(json).failure().message.find(cause), std::string::npos) << json;
  }
}

TEST(JsonText, AcceptsAnyDepth) {
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  EXPECT_EQ(*FormatJson(deep), deep);
}

TEST(JsonText, SplitsArraysAndObjects) {
  EXPECT_EQ(*JsonElements(R"([1, {"a": [2]}, [], "]"])"),
            (std::vector<std::string_view>{"1", R"({"a": [2]})", "[]", R"("]")"}));
  EXPECT_TRUE(JsonElements("[]")->empty());
  EXPECT_EQ(JsonElements("{}").failure().message, "expected a JSON array");

  const auto members = JsonMembers::Of(R"({"\u0061": 1, "s": "x", "a": [2]})");
  EXPECT_EQ(members->Find("a"), "[2]");
  EXPECT_EQ(members->FindString("s"), "x");
  EXPECT_EQ(members->FindString("a"), std::nullopt);
  EXPECT_EQ(members->Find("absent"), std::nullopt);
}

TEST(JsonText, QuotesAndUnquotes) {
  EXPECT_EQ(QuoteJson("\"é/\\\n\x01"), R"("\"é/\\\n\u0001")");
  EXPECT_EQ(UnquoteJson(R"("\"\u00e9\/\n\ud83d\ude00\ud800x")"), "\"é/\n😀\uFFFDx");
  EXPECT_EQ(
      JsonObjectWriter().String("a", "x").Number("n", 2).Json("l", JsonArray({"1", "2"})).Finish(),
      R"({"a":"x","n":2,"l":[1,2]})");
}

}  // namespace
}  // namespace sandglass
