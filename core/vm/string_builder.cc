#include "core/vm/string_builder.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "core/vm/long_strings.h"
#include "core/vm/string_internals.h"

namespace sandglass {

void StringBuilder::AppendSlowly(StringView units) {
  const size_t needed = length_ + units.length();
  if (needed > String::kMaxLength) ThrowStringTooLong(vm_);
  const bool wide = wide_ || !FitsLatin1InPieces(vm_, units);
  if (needed > capacity_) {
    Reallocate(std::min<size_t>(std::max(needed, 2 * capacity_), String::kMaxLength), wide);
  } else if (wide != wide_) {
    Reallocate(capacity_, wide);
  }
  if (wide_) {
    CopyMetered(vm_, units, reinterpret_cast<char16_t*>(data_) + length_);
  } else {
    CopyMetered(vm_, units, data_ + length_);
  }
  length_ = needed;
  if (length_ <= quick_end_) return;
  quick_end_ = std::min(capacity_, length_ + kUnitsPerPiece);
  if (length_ > kUnitsPerPiece) GiveWay(vm_);
}

// Past the small buffer, the units are those of a string that Finish only has to shorten.
void StringBuilder::Reallocate(size_t capacity, bool wide) {
  String* buffer = String::Allocate(vm_, capacity, wide);
  if (wide) {
    CopyMetered(vm_, view(), buffer->mutable_units<char16_t>());
  } else {
    CopyMetered(vm_, view(), buffer->mutable_units<uint8_t>());
  }
  data_ = buffer->mutable_units<uint8_t>();
  capacity_ = capacity;
  quick_end_ = std::min(capacity, length_ + kUnitsPerPiece);
  wide_ = wide;
}

void StringBuilder::Reserve(size_t units) {
  if (units > String::kMaxLength - length_) ThrowStringTooLong(vm_);
  if (units <= capacity_ - length_) return;
  const size_t grown = std::min<size_t>(capacity_ + capacity_ / 2, String::kMaxLength);
  Reallocate(std::max(length_ + units, grown), wide_);
}

void StringBuilder::AppendCodePoint(char32_t code_point) {
  if (U_IS_BMP(code_point)) return AppendUnit(code_point);
  AppendUnit(U16_LEAD(code_point));
  AppendUnit(U16_TRAIL(code_point));
}

void StringBuilder::AppendUtf8(std::string_view text) {
  constexpr size_t kChunkUnits = 512;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t position = 0; position < text.size();) {
    char16_t units[kChunkUnits + 1];
    size_t count = 0;
    while (position < text.size() && count < kChunkUnits) {
      UChar32 code_point = 0;
      U8_NEXT_OR_FFFD(bytes, position, text.size(), code_point);
      U16_APPEND_UNSAFE(units, count, code_point);
    }
    vm_.ChargeElements(count);
    AppendSlowly({units, count, /*wide=*/true});
  }
}

String* StringBuilder::Finish() {
  if (data_ == inline_ || length_ < capacity_ / 2) return String::New(vm_, view());
  String* string = reinterpret_cast<String*>(data_) - 1;
  string->extent = length_;
  string->spare_ = capacity_ - length_;
  return string;
}

}  // namespace sandglass
