#include "core/builtins/string_replace.h"

#include <algorithm>

#include "core/builtins/replacer.h"
#include "core/builtins/string_search.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kFuelPerPiece = 2;
constexpr size_t kUsualPieceCount = 8;

Array* SplitIntoUnits(Vm& vm, StringView units, uint32_t limit) {
  const uint32_t count = std::min(units.length(), limit);
  Array* pieces = Array::New(vm, count);
  for (uint32_t i = 0; i < count; ++i) {
    vm.Charge(1);
    pieces->Push(vm, String::FromUnit(vm, units[i]));
  }
  return pieces;
}

}  // namespace

Array* SplitString(Vm& vm, String* text, String* separator, uint32_t limit) {
  const StringView units = text->View(vm);
  const StringView needle = separator->View(vm);
  if (needle.empty()) return SplitIntoUnits(vm, units, limit);
  Array* pieces = Array::New(vm, kUsualPieceCount);
  for (size_t start = 0; start <= units.length() && pieces->size() < limit;) {
    vm.Charge(kFuelPerPiece);
    const size_t end = std::min<size_t>(FindString(vm, units, needle, start), units.length());
    pieces->Push(vm, text->Slice(vm, start, end));
    start = end + needle.length();
  }
  return pieces;
}

String* ReplaceString(Vm& vm, String* text, String* needle, Value replacement,
                      Occurrences occurrences) {
  Replacer replacer(vm, text, replacement);
  const StringView units = text->View(vm);
  const StringView wanted = needle->View(vm);
  ValueList captures(vm);
  for (size_t found = 0; (found = FindString(vm, units, wanted, found)) != kNotInString;) {
    if (replacer.is_constant()) {
      replacer.ReplaceRange(found, found + wanted.length());
    } else {
      captures.Push(needle);
      replacer.Replace(found, captures, {});
    }
    if (occurrences == Occurrences::kFirst) break;
    found += std::max(wanted.length(), 1U);
  }
  return replacer.Finish();
}

}  // namespace sandglass
