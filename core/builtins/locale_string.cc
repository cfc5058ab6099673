// localeCompare, toLocaleLowerCase and toLocaleUpperCase. ASCII is compared without loading ICU.

#include <unicode/normalizer2.h>
#include <unicode/ucol.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "core/builtins/combining_marks.h"
#include "core/builtins/installers.h"
#include "core/builtins/locale_options.h"
#include "core/builtins/receiver.h"
#include "core/builtins/string_case.h"
#include "core/builtins/string_methods.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

// ICU cannot pause, and takes time that grows with the square of a run of combining marks.
constexpr size_t kMaxUnitsForIcu = 1 << 15;
constexpr size_t kMaxCombiningMarks = 256;
constexpr uint64_t kMaxSquaredMarks = 70'000;
constexpr uint64_t kSquaredMarksPerFuel = 8;
// The fuel for each unit covers any marks in text this short.
constexpr size_t kShortTextUnits = 16;
// ICU splits a longer number in two.
constexpr size_t kMaxNumberDigits = 254;

constexpr OptionChoice kSensitivities[] = {{"variant"}, {"base"}, {"accent"}, {"case"}};
constexpr OptionChoice kCaseOrders[] = {{"false"}, {"lower"}, {"upper"}};

struct Collation {
  static constexpr size_t kCount = 32;
  static constexpr uint8_t kIgnoreAccents = 1;
  static constexpr uint8_t kIgnoreCase = 2;
  static constexpr uint8_t kIgnorePunctuation = 4;
  static constexpr uint8_t kNumeric = 8;
  static constexpr uint8_t kUpperFirst = 16;

  bool Has(uint8_t flag) const { return (flags & flag) != 0; }

  uint8_t flags = 0;
};

Collation ReadCollation(const LocaleOptions& options) {
  Collation collation;
  options.RefuseUnless("usage", "sort");
  options.RefuseUnless("collation", "default");
  if (options.Flag("numeric") == true) collation.flags |= Collation::kNumeric;
  const OptionChoice* order = options.Choice("caseFirst", kCaseOrders);
  if (order != nullptr && order->name == "upper") collation.flags |= Collation::kUpperFirst;
  if (const OptionChoice* choice = options.Choice("sensitivity", kSensitivities)) {
    const bool base = choice->name == "base";
    if (base || choice->name == "case") collation.flags |= Collation::kIgnoreAccents;
    if (base || choice->name == "accent") collation.flags |= Collation::kIgnoreCase;
  }
  if (options.Flag("ignorePunctuation") == true) collation.flags |= Collation::kIgnorePunctuation;
  return collation;
}

// The place of each ASCII character in the alphabet, with both cases alike; 0 for one that has
// none.
constexpr std::array<uint8_t, 128> kAsciiRanks = [] {
  constexpr std::string_view kOrder =
      "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
  std::array<uint8_t, 128> ranks = {};
  for (size_t i = 0; i < kOrder.size(); ++i) ranks[kOrder[i]] = i + 1;
  for (char letter = 'A'; letter <= 'Z'; ++letter) ranks[letter] = ranks[letter | 0x20];
  return ranks;
}();

int RankOf(char16_t unit) {
  return unit < kAsciiRanks.size() ? kAsciiRanks[unit] : 0;
}

bool IsDigit(char16_t unit) {
  return unit >= '0' && unit <= '9';
}

// Takes the digits at `position`, and returns them without their leading zeros. Nothing if there
// are very many, or if a digit of another script may follow.
std::optional<StringView> TakeNumber(StringView text, size_t& position) {
  size_t begin = position;
  while (position < text.length() && IsDigit(text[position])) {
    if (++position - begin > kMaxNumberDigits) return std::nullopt;
  }
  if (position < text.length() && RankOf(text[position]) == 0) return std::nullopt;
  while (begin < position && text[begin] == '0') ++begin;
  return text.Slice(begin, position);
}

// Nothing if the order depends on a character that has no rank.
std::optional<int> CompareAscii(Vm& vm, StringView left, StringView right, Collation collation) {
  int case_order = 0;
  size_t i = 0;
  size_t j = 0;
  while (i < left.length() && j < right.length()) {
    if (i % 4 == 3) vm.Charge(1);
    const char16_t a = left[i];
    const char16_t b = right[j];
    if (RankOf(a) == 0 || RankOf(b) == 0) return std::nullopt;
    if (collation.Has(Collation::kNumeric) && IsDigit(a) && IsDigit(b)) {
      const size_t before = i + j;
      const std::optional<StringView> first = TakeNumber(left, i);
      const std::optional<StringView> second = TakeNumber(right, j);
      vm.Charge(1 + (i + j - before) / 4);
      if (!first || !second) return std::nullopt;
      if (first->length() != second->length()) return first->length() < second->length() ? -1 : 1;
      if (const int order = first->Compare(*second); order != 0) return order;
      continue;
    }
    if (RankOf(a) != RankOf(b)) return RankOf(a) - RankOf(b);
    if (case_order == 0) case_order = b - a;
    ++i;
    ++j;
  }
  if (i < left.length()) return RankOf(left[i]) != 0 ? std::optional(1) : std::nullopt;
  if (j < right.length()) return RankOf(right[j]) != 0 ? std::optional(-1) : std::nullopt;
  if (collation.Has(Collation::kIgnoreCase)) return 0;
  return collation.Has(Collation::kUpperFirst) ? -case_order : case_order;
}

const UCollator* OpenCollator(Collation collation) {
  UErrorCode status = U_ZERO_ERROR;
  UCollator* collator = ucol_open("en_US", &status);
  CheckIcuStatus(status);
  const auto set = [&](UColAttribute attribute, UColAttributeValue value) {
    ucol_setAttribute(collator, attribute, value, &status);
  };
  set(UCOL_NORMALIZATION_MODE, UCOL_ON);
  if (collation.Has(Collation::kIgnoreAccents)) {
    set(UCOL_STRENGTH, UCOL_PRIMARY);
    if (!collation.Has(Collation::kIgnoreCase)) set(UCOL_CASE_LEVEL, UCOL_ON);
  } else if (collation.Has(Collation::kIgnoreCase)) {
    set(UCOL_STRENGTH, UCOL_SECONDARY);
  }
  if (collation.Has(Collation::kIgnorePunctuation)) set(UCOL_ALTERNATE_HANDLING, UCOL_SHIFTED);
  if (collation.Has(Collation::kNumeric)) set(UCOL_NUMERIC_COLLATION, UCOL_ON);
  if (collation.Has(Collation::kUpperFirst)) set(UCOL_CASE_FIRST, UCOL_UPPER_FIRST);
  CheckIcuStatus(status);
  return collator;
}

// Any number of threads may compare with one collator.
const UCollator* SharedCollator(Collation collation) {
  static const auto collators = [] {
    std::array<const UCollator*, Collation::kCount> all = {};
    for (size_t i = 0; i < all.size(); ++i) all[i] = OpenCollator({static_cast<uint8_t>(i)});
    return all;
  }();
  return collators[collation.flags];
}

[[noreturn]] void RefuseText(const std::string& limit) {
  throw Abort{ErrorCode::kLimit, "localeCompare takes " + limit + ": compare a slice, or use <"};
}

// Refuses text that ICU would take too long over, and pays for its combining marks.
void AdmitToIcu(Vm& vm, StringView text) {
  if (text.length() > kMaxUnitsForIcu) {
    RefuseText("text outside ASCII of at most " + std::to_string(kMaxUnitsForIcu) + " code units");
  }
  if (!text.wide() || text.length() <= kShortTextUnits) return;
  if (text.length() > kMaxCombiningMarks) vm.Charge(2 * text.length());
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFDInstance(status);
  CheckIcuStatus(status);
  const MarkRuns marks = MeasureMarkRuns(*normalizer, text);
  if (marks.longest > kMaxCombiningMarks) {
    RefuseText("at most " + std::to_string(kMaxCombiningMarks) + " combining marks in a row");
  }
  if (marks.sum_of_squares > kMaxSquaredMarks) {
    RefuseText("runs of combining marks whose squared lengths add up to at most " +
               std::to_string(kMaxSquaredMarks));
  }
  vm.Charge(marks.sum_of_squares / kSquaredMarksPerFuel);
}

int CompareWithIcu(Vm& vm, StringView left, StringView right, Collation collation) {
  vm.ChargeBytes(left.length());
  if (left == right) return 0;
  AdmitToIcu(vm, left);
  AdmitToIcu(vm, right);
  vm.Charge(10 + left.length() + right.length());
  const char16_t* first = Utf16Of(vm, left).data();
  const char16_t* second = Utf16Of(vm, right).data();
  return ucol_strcoll(SharedCollator(collation), first, static_cast<int32_t>(left.length()), second,
                      static_cast<int32_t>(right.length()));
}

Value LocaleCompare(Vm& vm, const Arguments& args) {
  const StringView left = ThisString(vm, args)->View(vm);
  const StringView right = ToString(vm, args[0])->View(vm);
  Collation collation;
  if (args.size() > 1) collation = ReadCollation(LocaleOptions(vm, args[1], args[2]));
  std::optional<int> order;
  if (!collation.Has(Collation::kIgnorePunctuation)) {
    order = CompareAscii(vm, left, right, collation);
  }
  if (!order) order = CompareWithIcu(vm, left, right, collation);
  return Value::Int((*order > 0) - (*order < 0));
}

// English has no rules of case of its own.
template <String* (*Change)(Vm&, String*)>
Value ChangeCase(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  RequireEnglish(vm, args[0]);
  return Change(vm, text);
}

constexpr Method kMethods[] = {{"localeCompare", 1, &LocaleCompare},
                               {"toLocaleLowerCase", 0, &ChangeCase<ToLowerCase>},
                               {"toLocaleUpperCase", 0, &ChangeCase<ToUpperCase>}};

}  // namespace

void InstallLocaleString(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kString), kMethods);
}

}  // namespace sandglass
