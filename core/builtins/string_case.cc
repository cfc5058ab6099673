#include "core/builtins/string_case.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <array>

#include "core/builtins/text_units.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

constexpr size_t kChunk = 256;
constexpr size_t kMaxGrowth = 3;
constexpr char16_t kCapitalSigma = u'Σ';

enum class Case : bool { kLower, kUpper };

// What a unit is XORed with to change its case, or kNeedsIcu. The last entry is for wide units.
using CaseDeltas = std::array<uint8_t, 257>;
constexpr uint8_t kNeedsIcu = 1;

constexpr CaseDeltas DeltasFor(Case target) {
  CaseDeltas deltas{};
  for (char16_t capital = 0; capital <= u'Þ'; ++capital) {
    const bool is_capital =
        (capital >= 'A' && capital <= 'Z') || (capital >= u'À' && capital != u'×');
    if (is_capital) deltas[target == Case::kLower ? capital : capital ^ 0x20] = 0x20;
  }
  if (target == Case::kUpper) deltas[u'µ'] = deltas[u'ß'] = deltas[u'ÿ'] = kNeedsIcu;
  deltas.back() = kNeedsIcu;
  return deltas;
}

// Null unless each unit maps to one unit of Latin-1.
String* MapLatin1(Vm& vm, String* text, Case target) {
  static constexpr CaseDeltas kDeltas[] = {DeltasFor(Case::kLower), DeltasFor(Case::kUpper)};
  const CaseDeltas& deltas = kDeltas[target == Case::kUpper];
  const auto delta_of = [&](size_t unit) { return deltas[std::min(unit, deltas.size() - 1)]; };
  const StringView units = text->View(vm);
  const size_t first = FindUnitIf(vm, units, 0, delta_of);
  if (first == units.length()) return text;
  if (delta_of(units[first]) == kNeedsIcu) return nullptr;
  if (units.length() == 1) return String::FromUnit(vm, units[0] ^ delta_of(units[0]));

  String* mapped = String::Allocate(vm, units.length(), /*wide=*/false);
  uint8_t* next = mapped->mutable_units<uint8_t>();
  const size_t end = FindUnitIf(vm, units, 0, [&](char16_t unit) {
    const uint8_t delta = delta_of(unit);
    *next++ = unit ^ delta;
    return delta == kNeedsIcu;
  });
  return end == units.length() ? mapped : nullptr;
}

// Whether a cased letter comes first, on one side of `index`, once ignorable ones are skipped.
bool TouchesLetter(Vm& vm, std::span<const char16_t> units, size_t index, bool after) {
  index += after;
  while (index != (after ? units.size() : 0)) {
    vm.Charge(2);
    UChar32 neighbor;
    if (after) {
      U16_NEXT(units, index, units.size(), neighbor);
    } else {
      U16_PREV(units, 0, index, neighbor);
    }
    if (!u_hasBinaryProperty(neighbor, UCHAR_CASE_IGNORABLE)) {
      return u_hasBinaryProperty(neighbor, UCHAR_CASED);
    }
  }
  return false;
}

// ICU gets the text in chunks. Only a capital sigma depends on its neighbors, so it is mapped here.
String* MapUnicode(Vm& vm, String* text, Case target) {
  const std::span<const char16_t> units = Utf16Of(vm, text->View(vm));
  const auto map = target == Case::kLower ? &u_strToLower : &u_strToUpper;
  StringBuilder result(vm);
  for (size_t begin = 0; begin < units.size();) {
    size_t end = std::min(units.size(), begin + kChunk);
    if (end < units.size() && U16_IS_LEAD(units[end - 1])) --end;
    if (target == Case::kLower) {
      end = std::find(units.data() + begin, units.data() + end, kCapitalSigma) - units.data();
    }
    if (end == begin) {
      const bool ends_word = TouchesLetter(vm, units, begin, /*after=*/false) &&
                             !TouchesLetter(vm, units, begin, /*after=*/true);
      result.AppendUnit(ends_word ? u'ς' : u'σ');
      ++begin;
      continue;
    }
    vm.Charge(4 + end - begin);
    char16_t mapped[kChunk * kMaxGrowth];
    UErrorCode status = U_ZERO_ERROR;
    const size_t length = map(mapped, std::size(mapped), &units[begin],
                              static_cast<int32_t>(end - begin), "", &status);
    result.Append(std::span<const char16_t>(mapped, length));
    begin = end;
  }
  return result.Finish();
}

String* MapCase(Vm& vm, String* text, Case target) {
  String* mapped = MapLatin1(vm, text, target);
  return mapped != nullptr ? mapped : MapUnicode(vm, text, target);
}

}  // namespace

String* ToLowerCase(Vm& vm, String* text) {
  return MapCase(vm, text, Case::kLower);
}

String* ToUpperCase(Vm& vm, String* text) {
  return MapCase(vm, text, Case::kUpper);
}

}  // namespace sandglass
