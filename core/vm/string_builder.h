#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

// Builds a string, widening it when it must. It lives on the native stack; what outgrows its
// small buffer goes to the heap, so it counts against the memory quota. It pays fuel as it grows.
class StringBuilder {
 public:
  explicit StringBuilder(Vm& vm) : vm_(vm) {}
  StringBuilder(const StringBuilder&) = delete;
  StringBuilder& operator=(const StringBuilder&) = delete;

  void AppendUnit(char16_t unit) {
    if (length_ < quick_end_ && !wide_ && unit <= 0xFF) {
      data_[length_++] = static_cast<uint8_t>(unit);
    } else {
      AppendSlowly({&unit, 1, true});
    }
  }
  void Append(StringView units) {
    if (units.length() <= quick_end_ - length_ && !wide_ && !units.wide()) {
      std::memcpy(data_ + length_, units.data(), units.length());
      length_ += units.length();
    } else {
      AppendSlowly(units);
    }
  }
  void Append(String* string) { Append(string->View(vm_)); }
  void AppendLatin1(std::string_view text) { Append(StringView::Latin1(text)); }
  void AppendUtf8(std::string_view text);
  void AppendCodePoint(char32_t code_point);
  // Makes room for `units` more, or throws at once if a string cannot be that long.
  void Reserve(size_t units);
  void Truncate(size_t length) { length_ = length; }

  size_t length() const { return length_; }
  // Valid until the next change.
  StringView view() const { return {data_, length_, wide_}; }
  // The builder must not be used afterwards.
  String* Finish();

 private:
  static constexpr size_t kInlineBytes = 256;

  void AppendSlowly(StringView units);
  void Reallocate(size_t capacity, bool wide);

  Vm& vm_;
  uint8_t* data_ = inline_;
  size_t length_ = 0;
  size_t capacity_ = kInlineBytes;  // In units.
  // How far the inline paths may go: within the capacity, and never so far that filling a large
  // buffer would not pause.
  size_t quick_end_ = kInlineBytes;
  bool wide_ = false;
  alignas(char16_t) uint8_t inline_[kInlineBytes];
};

}  // namespace sandglass
