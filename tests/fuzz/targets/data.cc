// Regular expressions and JSON.

#include <algorithm>
#include <utility>

#include "core/base/json_text.h"
#include "core/regexp/regexp.h"
#include "tests/fuzz/targets/checked_run.h"
#include "tests/fuzz/targets/grammar.h"
#include "tests/fuzz/targets/targets.h"

namespace sandglass::fuzz {
namespace {

struct OutOfSteps {};

class BoundedHost final : public regexp::Host {
 public:
  void Charge(uint64_t steps) override {
    steps_ += steps;
    if (steps_ > kMaxSteps) throw OutOfSteps();
  }
  std::span<uint32_t> GrowStack(std::span<const uint32_t> live, size_t words) override {
    std::vector<uint32_t> grown(words);
    std::copy(live.begin(), live.end(), grown.begin());
    stack_ = std::move(grown);
    return stack_;
  }

 private:
  static constexpr uint64_t kMaxSteps = 300'000;

  uint64_t steps_ = 0;
  std::vector<uint32_t> stack_;
};

// The highest bytes stand for surrogates, and for letters with unusual cases.
std::u16string Widen(std::string_view bytes) {
  constexpr char16_t kUnusual[] = {0xD83D, 0xDE00, 0xD801, 0xDC00, 0x017F, 0x212A, 0x2028, 0x03A3};
  constexpr uint8_t kFirstUnusual = 256 - std::size(kUnusual);
  std::u16string units;
  for (const uint8_t byte : bytes) {
    units += byte < kFirstUnusual ? char16_t{byte} : kUnusual[byte - kFirstUnusual];
  }
  return units;
}

// Empty if there is no match. The subject is a vector so that a read past its end is seen.
template <typename Unit>
std::vector<int32_t> Captures(regexp::Pattern pattern, const std::vector<Unit>& subject,
                              size_t start, regexp::Anchor anchor) {
  BoundedHost host;
  std::vector<int32_t> captures(size_t{2} * pattern.group_count());
  if (!pattern.Match(std::span<const Unit>(subject), start, anchor, captures, host)) return {};
  for (size_t i = 0; i < captures.size(); i += 2) {
    const int32_t begin = captures[i];
    const int32_t end = captures[i + 1];
    const bool unmatched = i > 0 && begin == regexp::kUnmatched && end == regexp::kUnmatched;
    Require(unmatched || (0 <= begin && begin <= end && std::cmp_less_equal(end, subject.size())),
            "a group lies outside the subject");
  }
  return captures;
}

// Both widths of text must match alike, and a search must find what trying each place finds.
void CheckMatches(regexp::Pattern pattern, const std::u16string& text, size_t start, bool unicode,
                  std::string_view source) {
  const std::vector<char16_t> wide(text.begin(), text.end());
  const std::vector<int32_t> found = Captures(pattern, wide, start, regexp::Anchor::kSearch);
  const bool latin1 = std::all_of(wide.begin(), wide.end(), [](char16_t c) { return c <= 0xFF; });
  if (latin1) {
    const std::vector<uint8_t> narrow(text.begin(), text.end());
    Require(found == Captures(pattern, narrow, start, regexp::Anchor::kSearch),
            "Latin-1 and UTF-16 match differently", source);
  }
  if (unicode && !latin1) return;  // Such a search skips the middle of a surrogate pair.
  std::vector<int32_t> first;
  for (size_t at = start; at <= wide.size() && first.empty(); ++at) {
    first = Captures(pattern, wide, at, regexp::Anchor::kSticky);
  }
  Require(found == first, "a search differs from trying each place", source);
}

// A grammar's text, with a few bytes of it replaced; or just bytes.
std::string MostlyWellFormed(std::string_view rule, Choices& choices) {
  if (choices.OneIn(4)) return std::string(choices.Bytes(255));
  std::string text = DataGrammar().Expand(rule, choices);
  while (choices.OneIn(4)) {
    const size_t at = choices.Below(text.size() + 1);
    const size_t removed = choices.Below(3);
    text.replace(at, removed, choices.Bytes(3));
  }
  return text;
}

}  // namespace

void FuzzRegExp(std::string_view input) {
  Choices choices(input);
  const auto flags = static_cast<regexp::Flags>(choices.Below(1 << regexp::kFlagLetters.size()));
  const std::string source = MostlyWellFormed("pattern", choices);
  try {
    BoundedHost meter;
    const Result<regexp::Compiled> compiled = regexp::Compile(Widen(source), flags, &meter);
    if (!compiled.ok()) return CheckFailure(compiled.failure(), source);
    do {
      const std::u16string text = Widen(MostlyWellFormed("subject", choices));
      CheckMatches(regexp::Pattern(compiled->code.data()), text, choices.Below(text.size() / 4 + 1),
                   (flags & regexp::kUnicode) != 0, source);
    } while (choices.OneIn(2));
  } catch (const OutOfSteps&) {
    // A pattern may take any time, as long as it pays for it.
  }
}

// There are three readers: of text for the host, of a run's arguments, and JSON.parse. They must
// accept the same texts, and the last two must read the same values.
void FuzzJson(std::string_view input) {
  static const auto kEcho = CompileForTest(R"(
      const rounded = (key, item) => (typeof item === "bigint" ? Number(item) : item);
      return [JSON.parse(JSON.stringify(args, rounded))];)");
  static const auto kParse = CompileForTest(R"(
      const value = JSON.parse(args.text);
      const text = JSON.stringify(value);
      for (const again of [JSON.parse(JSON.stringify(value, null, 1), (key, item) => item),
                           structuredClone(value)]) {
        if (JSON.stringify(again) !== text) throw new Error("it changed");
      }
      return [[value]];)");
  Choices choices(input);
  const std::string text = MostlyWellFormed("json", choices);
  const bool well_formed = FormatJson(text, 2).ok();
  RunOptions options = {.args_json = "[" + text + "]"};
  const Outcome echoed = RunBothWays(kEcho, options, text);
  if (!IsUtf8(text)) return;
  options.args_json = JsonObjectWriter().String("text", text).Finish();
  const Outcome parsed = RunBothWays(kParse, options, text);
  Require(well_formed == !parsed.failure, "JSON.parse disagrees: " + parsed.text, text);
  Require(!well_formed || parsed.text == echoed.text, "arguments differ: " + echoed.text, text);
}

}  // namespace sandglass::fuzz
