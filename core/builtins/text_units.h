// Walking and converting a string's units. Every function pays as it goes. A span that is returned
// is the string's own memory or a copy in the heap, and lasts while it is on the native stack.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/vm/vm.h"

namespace sandglass {

// A lone surrogate becomes U+FFFD.
std::span<const uint8_t> Utf8Of(Vm& vm, StringView text);
std::span<const char16_t> Utf16Of(Vm& vm, StringView text);

// `text` with U+FFFD for each lone surrogate; `text` itself if it has none.
String* ToWellFormed(Vm& vm, String* text);
bool IsAscii(Vm& vm, StringView text);

inline std::string_view AsChars(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The first position from `begin` on whose unit passes `test`, or the length.
template <typename Test>
size_t FindUnitIf(Vm& vm, StringView text, size_t begin, Test test) {
  constexpr size_t kChunk = 1 << 14;
  return text.Visit([&](auto units) {
    for (;; begin += kChunk) {
      const size_t stop = std::min(units.size(), begin + kChunk);
      size_t index = begin;
      while (index < stop && !test(units[index])) ++index;
      vm.ChargeElements(index - begin);
      if (index < begin + kChunk) return index;
    }
  });
}

inline size_t FindUnit(Vm& vm, StringView text, size_t start, char16_t wanted) {
  return FindUnitIf(vm, text, start, [wanted](char16_t unit) { return unit == wanted; });
}

// Calls `visit` with each unit.
template <typename Visitor>
void ForEachUnit(Vm& vm, StringView text, Visitor visit) {
  FindUnitIf(vm, text, 0, [&](auto unit) {
    visit(unit);
    return false;
  });
}

}  // namespace sandglass
