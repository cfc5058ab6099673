#include "core/regexp/regexp.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace sandglass::regexp {
namespace {

using ::testing::HasSubstr;

struct OutOfSteps {};

class TestHost final : public Host {
 public:
  void Charge(uint64_t batch) override {
    largest_batch = std::max(largest_batch, batch);
    steps += batch;
    if (steps > step_limit) throw OutOfSteps();
  }
  std::span<uint32_t> GrowStack(std::span<const uint32_t> live, size_t words) override {
    std::vector<uint32_t> grown(live.begin(), live.end());
    grown.resize(words);
    stack = std::move(grown);
    return stack;
  }

  uint64_t step_limit = 3'000'000;
  uint64_t steps = 0;
  uint64_t largest_batch = 0;
  std::vector<uint32_t> stack;
};

// The groups' bounds joined by commas, or "none", or "error".
template <typename Unit>
std::string Outcome(std::u16string_view source, std::string_view letters,
                    std::span<const Unit> subject, size_t start, TestHost& host) {
  const Flags flags = *ParseFlags(letters);
  const Result<Compiled> compiled = Compile(source, flags);
  if (!compiled.ok()) return "error";
  const std::vector<uint32_t> moved = compiled->code;
  const Pattern pattern(moved.data());
  std::vector<int32_t> captures(2 * size_t{pattern.group_count()});
  const Anchor anchor = flags & kSticky ? Anchor::kSticky : Anchor::kSearch;
  if (!pattern.Match(subject, start, anchor, captures, host)) return "none";
  std::string bounds;
  for (const int32_t bound : captures)
    bounds += (bounds.empty() ? "" : ",") + std::to_string(bound);
  return bounds;
}

// Also checks that Latin-1 text gives the same outcome in both widths.
std::string Outcome(std::u16string_view source, std::string_view letters,
                    std::u16string_view subject, size_t start = 0) {
  TestHost host;
  std::string wide = Outcome<char16_t>(source, letters, subject, start, host);
  if (std::ranges::all_of(subject, [](char16_t unit) { return unit <= 0xFF; })) {
    const std::vector<uint8_t> bytes(subject.begin(), subject.end());
    const std::string narrow = Outcome<uint8_t>(source, letters, bytes, start, host);
    if (narrow != wide) return narrow + " in Latin-1, but " + wide + " in UTF-16";
  }
  return wide;
}

std::u16string Repeated(std::u16string_view text, size_t count) {
  std::u16string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(RegExp, Matches) {
  const struct {
    std::u16string_view source;
    std::string_view flags;
    std::u16string_view subject;
    std::string_view outcome;
  } cases[] = {
      {u"(?:(a)|b)*", "", u"ab", "0,2,-1,-1"},
      {u"(?:|a)*", "", u"aa", "0,2"},
      {u"(a*)*", "", u"b", "0,0,-1,-1"},
      {u"(a*)+", "", u"b", "0,0,0,0"},
      {u"(?=(a+))a*b\\1", "", u"baaabac", "3,6,3,4"},
      {u"(?<=(\\d+)(\\d+))$", "", u"1053", "4,4,0,1,1,4"},
      {u"(?<=\\1(a))b", "", u"aab", "2,3,1,2"},
      {u"\\k<x>(?<x>a)\\k<x>", "", u"aa", "0,2,0,1"},
      {u"(\\d{4})-(\\d\\d)", "", u"on 12-3 or 2031-04", "11,18,11,15,16,18"},
      {u"[\\w-.]+", "", u" a-b.c", "1,6"},
      {u"\\101\\8\\c1]{", "", u"A8\\c1]{", "0,7"},
      {u"^.$", "", u"😀", "none"},
      {u"^.$", "u", u"😀", "0,2"},
      {u"\\ude00", "u", u"😀", "none"},
      {u"\\B", "u", u"a😀", "3,3"},
      {u"k", "i", u"\u212a", "none"},
      {u"k", "iu", u"\u212a", "0,1"},
      {u"\\W", "iu", u"ſ", "none"},
      {u"ÿ", "i", u"Ÿ", "0,1"},
      {u"(σ)\\1", "i", u"Σς", "0,2,0,1"},
      {u"\\p{Script_Extensions=Hira}\\p{Emoji}\\P{Any}?", "u", u"ー😀", "0,3"},
  };
  for (const auto& test : cases) {
    EXPECT_EQ(Outcome(test.source, test.flags, test.subject), test.outcome)
        << testing::PrintToString(std::u16string(test.source));
  }
}

TEST(RegExp, NamesItsGroups) {
  const Result<Compiled> compiled = Compile(u"(?<\\u{1d4d0}a>x)(y)(?<é>z)", 0);
  const Pattern pattern(compiled->code.data());
  ASSERT_TRUE(pattern.has_named_groups());
  EXPECT_EQ(pattern.GroupName(1), u"𝓐a");
  EXPECT_EQ(pattern.GroupName(2), u"");
  EXPECT_EQ(pattern.GroupName(3), u"é");
}

TEST(RegExp, RefusalsNameTheirCause) {
  const struct {
    std::string source;
    std::string_view flags;
    ErrorCode code;
    std::string mentions;
  } cases[] = {
      {"(a", "", ErrorCode::kSyntax, "unterminated group"},
      {"*a", "", ErrorCode::kSyntax, "nothing to repeat"},
      {"(?P<n>a)", "", ErrorCode::kSyntax, "without P"},
      {"(?i)a", "", ErrorCode::kSyntax, "flags go after"},
      {"\\_", "u", ErrorCode::kSyntax, "\\_"},
      {"\\p{letter}", "u", ErrorCode::kSyntax, "\\p{letter}"},
      {"\\p{sc=Jpan}", "u", ErrorCode::kSyntax, "property"},
      {"(?<n>a)(?<n>b)", "", ErrorCode::kSyntax, "duplicate"},
      {"a", "gg", ErrorCode::kSyntax, "flags"},
      {"a", "uv", ErrorCode::kSyntax, "flags"},
      {"a", "v", ErrorCode::kUnsupported, "flag u"},
      {"(?i:a)", "", ErrorCode::kUnsupported, "Modifiers"},
      {"(?<n>a)|(?<n>b)", "", ErrorCode::kUnsupported, "one name"},
      {std::string(kMaxPatternLength + 1, 'a'), "", ErrorCode::kLimit, "characters"},
      {std::string(kMaxNesting + 1, '('), "", ErrorCode::kLimit, "nested"},
      {std::string(kMaxGroups + 1, '('), "", ErrorCode::kLimit, "capture groups"},
  };
  for (const auto& test : cases) {
    const Result<Flags> result = CheckLiteral(test.source, test.flags);
    ASSERT_FALSE(result.ok()) << test.mentions;
    EXPECT_EQ(result.failure().code, test.code) << test.mentions;
    EXPECT_THAT(result.failure().message, HasSubstr(test.mentions));
  }
  EXPECT_EQ(Compile(Repeated(u"|", kMaxPatternLength), 0).failure().code, ErrorCode::kLimit);
}

TEST(RegExp, WorksAtItsLimits) {
  const std::u16string nested = Repeated(u"(?:", kMaxNesting) + u"a" + Repeated(u")+", kMaxNesting);
  EXPECT_EQ(Outcome(nested, "", u"ba"), "1,2");
  EXPECT_THAT(Outcome(Repeated(u"(a)", kMaxGroups), "", Repeated(u"a", kMaxGroups)),
              testing::EndsWith("9999,10000"));
  EXPECT_EQ(Outcome(u"^(?:a|ab)*$", "", Repeated(u"ab", 50'000)), "0,100000");
}

TEST(RegExp, CompilingIsMetered) {
  TestHost host;
  const Result<Compiled> compiled = Compile(Repeated(u"\\p{L}[a-f]|", 3000), kUnicode, &host);
  ASSERT_TRUE(compiled.ok());
  EXPECT_GT(host.steps, 100'000);
  EXPECT_LT(host.largest_batch, 50'000);
}

TEST(RegExp, CompilingNestedRepeatsTakesLinearSteps) {
  constexpr size_t kLength = 16'000;
  for (const auto* item : {u"a", u"|"}) {
    const std::u16string body = u"\\1" + Repeated(item, kLength);
    TestHost host;
    ASSERT_TRUE(Compile(u"()" + Repeated(u"(?:", 7) + body + Repeated(u")*", 7), 0, &host).ok());
    EXPECT_LT(host.steps, 300 * kLength);
  }
}

TEST(RegExp, CommonSearchesTakeLinearStepsAndNoMemory) {
  constexpr size_t kLength = 100'000;
  const std::vector<uint8_t> subject(kLength, 'a');
  for (const auto* source : {u"[a-z]+[0-9]", u".*b", u"(\\w+)@", u"\\w*\\s*$x", u"a{3}b", u"^a*a!",
                             u"x|y|aab", u"\\b[a-z.]+\\.com"}) {
    TestHost host;
    EXPECT_EQ(Outcome<uint8_t>(source, "", subject, 0, host), "none");
    EXPECT_LT(host.steps, 12 * kLength);
    EXPECT_LT(host.largest_batch, 50'000);
    EXPECT_TRUE(host.stack.empty());
  }
}

TEST(RegExp, RunawayPatternsPayAsTheyGo) {
  const std::u16string subject = Repeated(u"a", 50'000) + u"!";
  for (const auto* source :
       {u"^(a+)+$", u"(?:){2000000000}", u"(a*)\\1*b?c", u"a*?a*?a*?$x", u"(?<=a*)(?=a*)a!!|$x"}) {
    TestHost host;
    host.step_limit = 500'000;
    EXPECT_THROW(Outcome<char16_t>(source, "", subject, 0, host), OutOfSteps);
    EXPECT_LT(host.largest_batch, 100'000);
  }
}

std::u16string FromHex(const std::string& digits) {
  std::u16string text;
  for (size_t i = 1; i < digits.size(); i += 4) {
    text += static_cast<char16_t>(std::stoi(digits.substr(i, 4), nullptr, 16));
  }
  return text;
}

// Set REGEXP_CASES to "SEED COUNT" to try other patterns.
TEST(RegExp, AgreesWithNodeOnGeneratedPatterns) {
  const char* choice = std::getenv("REGEXP_CASES");
  const std::string command =
      std::string("node tests/core/regexp/generate_cases.mjs ") + (choice ? choice : "1 3000");
  FILE* pipe = popen(command.c_str(), "r");
  ASSERT_NE(pipe, nullptr);
  std::stringstream lines;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) lines.put(static_cast<char>(byte));
  ASSERT_EQ(pclose(pipe), 0);

  std::string flags, source, subject, expected;
  size_t start = 0;
  size_t matches = 0;
  size_t exponential = 0;
  while (lines >> flags >> source >> subject >> start >> expected) {
    std::string outcome;
    try {
      outcome = Outcome(FromHex(source), flags, FromHex(subject), start);
    } catch (const OutOfSteps&) {
      ++exponential;
      continue;
    }
    EXPECT_EQ(outcome, expected) << testing::PrintToString(FromHex(source)) << " " << flags
                                 << " on " << testing::PrintToString(FromHex(subject)) << " from "
                                 << start;
    matches += expected != "none" && expected != "error";
  }
  EXPECT_GT(matches, 1000);
  EXPECT_LT(exponential, matches / 200);
}

}  // namespace
}  // namespace sandglass::regexp
