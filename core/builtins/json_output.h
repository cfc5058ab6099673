// Where JSON text goes: a string, or UTF-8 for the host. ASCII gathers in a small buffer first, so
// that both cost the same.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/builtins/json_scan.h"
#include "core/vm/string_builder.h"

namespace sandglass {

// Pays fuel for each buffer that it fills. It lives on the native stack.
class JsonOutput {
 public:
  explicit JsonOutput(Vm& vm) : vm_(vm), builder_(vm) {}
  // Ends the run with `limit`, naming `name`, if `utf8` would grow past `max_bytes`.
  JsonOutput(Vm& vm, std::string& utf8, std::string_view name, size_t max_bytes)
      : vm_(vm), builder_(vm), utf8_(&utf8), name_(name), max_bytes_(max_bytes) {}

  SANDGLASS_INLINE void Put(char ascii) {
    MakeRoom(1);
    *cursor_++ = ascii;
  }
  // At most kMaxRun characters.
  SANDGLASS_INLINE void Put(std::string_view ascii) {
    MakeRoom(ascii.size());
    std::memcpy(cursor_, ascii.data(), ascii.size());
    cursor_ += ascii.size();
  }
  void PutInteger(int32_t number);
  // Any units, as they are.
  void PutText(StringView text);
  SANDGLASS_INLINE void PutQuoted(StringView text) {
    if (text.wide() || text.length() > kMaxRun) return PutQuotedFrom(text, 0);
    MakeRoom(text.length() + 2);
    uint8_t* const out = cursor_;
    const ptrdiff_t plain = CopyPlainUnits(text.narrow_units().data(), text.length(), out + 1);
    if (plain != text.length()) return PutQuotedFrom(text, plain);
    out[0] = '"';
    out[plain + 1] = '"';
    cursor_ = out + plain + 2;
  }

  void Flush();
  // For a string: the text. Nothing may be put afterwards.
  String* Finish();

 private:
  static constexpr size_t kBufferBytes = 2048;
  static constexpr size_t kMaxRun = 512;

  SANDGLASS_INLINE void MakeRoom(size_t bytes) {
    if (bytes > static_cast<size_t>(std::end(buffer_) - cursor_)) Flush();
  }
  // The first `copied` units are in the buffer already, after room for the opening quote.
  void PutQuotedFrom(StringView text, size_t copied);
  template <typename Unit>
  void PutEscaped(std::span<const Unit> units);
  void PutEscape(char16_t unit);
  void ReserveUtf8(size_t more_bytes);
  void CheckSize() const;

  Vm& vm_;
  uint8_t* cursor_ = buffer_;
  StringBuilder builder_;
  std::string* utf8_ = nullptr;
  std::string_view name_;
  size_t max_bytes_ = 0;
  uint8_t buffer_[kBufferBytes];
};

}  // namespace sandglass
