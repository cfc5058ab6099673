#include "core/builtins/json_output.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>

#include "core/vm/errors.h"
#include "core/vm/long_work.h"
#include "core/vm/number_text.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// How many units at the start need no escape. Stops at about `limit`, but not within a pair.
template <typename Unit>
size_t CountUnescaped(std::span<const Unit> units, size_t limit) {
  size_t count = 0;
  while (count < std::min(units.size(), limit)) {
    const char16_t unit = units[count];
    if (unit < 0x80 && !IsPlainInJson(unit)) break;
    if (U16_IS_SURROGATE(unit)) {
      if (!U16_IS_LEAD(unit) || count + 1 == units.size() || !U16_IS_TRAIL(units[count + 1])) break;
      ++count;
    }
    ++count;
  }
  return count;
}

}  // namespace

void JsonOutput::PutInteger(int32_t number) {
  constexpr size_t kLongest = sizeof("-2147483648");
  MakeRoom(kLongest);
  char* const out = reinterpret_cast<char*>(cursor_);
  cursor_ += std::to_chars(out, out + kLongest, number).ptr - out;
}

void JsonOutput::PutText(StringView text) {
  Flush();
  vm_.Charge(2 + text.length() / 4);
  if (utf8_ == nullptr) return builder_.Append(text);
  ReserveUtf8(size_t{text.length()} * U8_MAX_LENGTH);
  text.AppendUtf8To(*utf8_);
  CheckSize();
}

void JsonOutput::PutQuotedFrom(StringView text, size_t copied) {
  Put('"');
  cursor_ += copied;
  text.Visit([&](auto units) { PutEscaped(units.subspan(copied)); });
  Put('"');
}

template <typename Unit>
void JsonOutput::PutEscaped(std::span<const Unit> units) {
  while (!units.empty()) {
    size_t count = 0;
    if (IsPlainInJson(units[0])) {
      const size_t size = std::min(units.size(), kMaxRun);
      MakeRoom(size);
      count = CopyPlainUnits(units.data(), static_cast<ptrdiff_t>(size), cursor_);
      cursor_ += count;
    } else if (count = CountUnescaped(units, kMaxRun); count > 0) {
      PutText(units.first(count));
    } else {
      PutEscape(units[0]);
      count = 1;
    }
    units = units.subspan(count);
  }
}

void JsonOutput::PutEscape(char16_t unit) {
  vm_.Charge(1);
  Put('\\');
  for (const JsonEscape escape : kJsonEscapes) {
    if (escape.unit == unit) return Put(escape.letter);
  }
  Put('u');
  for (int shift = 12; shift >= 0; shift -= 4) Put(kRadixDigits[(unit >> shift) & 0xF]);
}

void JsonOutput::Flush() {
  const std::string_view ascii(reinterpret_cast<const char*>(buffer_), cursor_ - buffer_);
  cursor_ = buffer_;
  vm_.Charge(ascii.size() / 16);
  if (utf8_ == nullptr) return builder_.AppendLatin1(ascii);
  ReserveUtf8(ascii.size());
  utf8_->append(ascii);
  CheckSize();
}

String* JsonOutput::Finish() {
  if (builder_.length() == 0)
    return String::New(vm_, StringView(buffer_, cursor_ - buffer_, false));
  Flush();
  return builder_.Finish();
}

// A long text is moved in pieces; and not once it is near its limit, where two copies would be much
// memory.
void JsonOutput::ReserveUtf8(size_t more_bytes) {
  const std::string_view text = *utf8_;
  const size_t needed = text.size() + more_bytes + kBufferBytes;
  if (needed <= utf8_->capacity() || text.size() < kUnitsPerPiece) return;
  std::string grown;
  grown.reserve(needed > max_bytes_ / 4 ? std::max(needed, max_bytes_) + kUnitsPerPiece
                                        : 2 * needed);
  InPieces(vm_, text.size(), kUnitsPerPiece,
           [&](size_t begin, size_t end) { grown += text.substr(begin, end - begin); });
  utf8_->swap(grown);
}

void JsonOutput::CheckSize() const {
  if (utf8_->size() <= max_bytes_) return;
  throw Abort{ErrorCode::kLimit, "the JSON of " + std::string(name_) + " is longer than " +
                                     std::to_string(max_bytes_) + " bytes: send less"};
}

}  // namespace sandglass
