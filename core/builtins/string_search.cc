#include "core/builtins/string_search.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <type_traits>

#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kChunk = 1 << 15;

// Iterators run forward for FindString and backward for FindLastString.
template <typename TextIterator, typename NeedleIterator>
class Searcher {
 public:
  Searcher(Vm& vm, TextIterator text, size_t text_length, NeedleIterator needle, size_t length)
      : vm_(vm), text_(text), text_length_(text_length), needle_(needle), length_(length) {}

  // Tries each place where the first unit appears, until that proves wasteful.
  size_t Find() const {
    const size_t end = text_length_ - length_ + 1;
    size_t compared = 0;
    for (size_t start = 0; (start = FindFirstUnit(start, end)) < end; ++start) {
      const size_t matched = CountMatching(start);
      if (matched == length_) return start;
      vm_.Charge(1);
      compared += matched;
      if (compared > 2 * (start + length_)) return FindInLinearTime(start);
    }
    return kNotInString;
  }

 private:
  size_t FindFirstUnit(size_t start, size_t end) const {
    const char16_t unit = needle_[0];
    for (;; start += kChunk) {
      const size_t stop = std::min(end, start + kChunk);
      size_t found = stop;
      if constexpr (std::is_same_v<TextIterator, const uint8_t*>) {
        if (unit > 0xFF) return end;
        const void* address = std::memchr(text_ + start, unit, stop - start);
        if (address != nullptr) found = static_cast<const uint8_t*>(address) - text_;
        vm_.ChargeBytes(found - start);
      } else {
        found = std::find(text_ + start, text_ + stop, unit) - text_;
        vm_.ChargeElements(found - start);
      }
      if (found < start + kChunk) return found;
    }
  }

  size_t CountMatching(size_t start) const {
    size_t matched = 1;
    for (; matched < length_ && text_[start + matched] == needle_[matched]; ++matched) {
      if (matched % 16 == 0) vm_.ChargeElements(16);
    }
    return matched;
  }

  // Knuth, Morris and Pratt's method.
  [[gnu::noinline]] size_t FindInLinearTime(size_t start) const {
    // borders[i] is the length of the longest proper prefix of needle[0..i] that also ends it.
    uint32_t* borders = Bytes::New(vm_, length_ * sizeof(uint32_t))->template data<uint32_t>();
    uint32_t matched = 0;
    const auto extend = [&](size_t index, char16_t unit) {
      if (index % 16 == 0) vm_.Charge(8);
      while (matched > 0 && needle_[matched] != unit) matched = borders[matched - 1];
      return matched += needle_[matched] == unit;
    };
    borders[0] = 0;
    for (size_t i = 1; i < length_; ++i) borders[i] = extend(i, needle_[i]);
    matched = 0;
    for (size_t i = start; i < text_length_; ++i) {
      if (extend(i, text_[i]) == length_) return i + 1 - length_;
    }
    return kNotInString;
  }

  Vm& vm_;
  TextIterator text_;
  size_t text_length_;
  NeedleIterator needle_;
  size_t length_;
};

// `first_of` gives the iterator with which to begin reading a span.
template <typename FirstOf>
size_t Search(Vm& vm, StringView text, StringView needle, FirstOf first_of) {
  if (needle.empty()) return 0;
  if (needle.length() > text.length()) return kNotInString;
  return text.Visit([&](auto units) {
    return needle.Visit([&](auto wanted) {
      return Searcher(vm, first_of(units), units.size(), first_of(wanted), wanted.size()).Find();
    });
  });
}

}  // namespace

size_t FindString(Vm& vm, StringView text, StringView needle, size_t start) {
  if (start > text.length()) return kNotInString;
  const size_t found =
      Search(vm, text.Slice(start, text.length()), needle, [](auto units) { return units.data(); });
  return found == kNotInString ? found : start + found;
}

size_t FindLastString(Vm& vm, StringView text, StringView needle, size_t start) {
  const size_t end = std::min<size_t>(text.length(), start + needle.length());
  const size_t found =
      Search(vm, text.Slice(0, end), needle, [](auto units) { return units.rbegin(); });
  return found == kNotInString ? found : end - found - needle.length();
}

}  // namespace sandglass
