// Reads the tokens of JSON text for json_parser.cc.

#pragma once

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "core/builtins/json_errors.h"
#include "core/builtins/json_parser.h"
#include "core/builtins/json_scan.h"
#include "core/vm/bigint.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/number_text.h"
#include "core/vm/string_builder.h"
#include "core/vm/vm.h"

namespace sandglass {

// Pays for the length of long tokens; its caller pays for each token. Whatever returns a Value
// may raise, and nothing more may be read then.
template <typename Unit>
class JsonLexer {
 public:
  static constexpr int kEnd = -1;

  JsonLexer(Vm& vm, std::span<const Unit> text, JsonEncoding encoding, LargeIntegers large_integers)
      : vm_(vm),
        begin_(text.data()),
        next_(text.data()),
        end_(text.data() + text.size()),
        encoding_(encoding),
        large_integers_(large_integers) {}

  // The first unit of the next token, or kEnd.
  SANDGLASS_INLINE int Peek() {
    if (next_ != end_ && *next_ > ' ') return *next_;
    return SkipWhiteSpace();
  }
  SANDGLASS_INLINE bool Consume(char punctuation) {
    if (Peek() != punctuation) return false;
    ++next_;
    return true;
  }

  // The following three start after the opening quote. This one reads a string of plain units and
  // returns true, or else reads nothing.
  SANDGLASS_INLINE bool TryReadPlainString(std::span<const Unit>& units) {
    const Unit* stop = SkipPlainUnits(next_, next_ + std::min(end_ - next_, kMaxPlainUnits));
    if (stop == end_ || *stop != '"') return false;
    units = {next_, stop};
    next_ = stop + 1;
    return true;
  }
  SANDGLASS_INLINE Value ReadString() {
    std::span<const Unit> units;
    return TryReadPlainString(units) ? Value(NewPlainString(units)) : ReadAnyString();
  }
  Value ReadAnyString();

  SANDGLASS_INLINE Value ReadWord(std::string_view word, Value value) {
    for (const char letter : word) {
      if (Current() != letter) return FailAtToken();
      ++next_;
    }
    return value;
  }

  SANDGLASS_INLINE Value ReadNumber() {
    const Unit* const start = next_;
    const bool negative = Current() == '-';
    next_ += negative;
    const Unit* const digits = next_;
    uint64_t magnitude = 0;
    if (Current() == '0') {
      ++next_;
      if (AtDigit()) return FailAtToken();
    } else {
      if (!AtDigit()) return negative ? Fail("No number after minus sign in JSON") : FailAtToken();
      magnitude = ReadDigits();
    }
    if (Current() == '.' || (Current() | 0x20) == 'e') return ReadDecimal(start);
    if (next_ - digits > kMaxSafeDigits) return LargeInteger(start);
    if (negative && magnitude == 0) return Value::Double(-0.0);
    const auto integer = static_cast<int64_t>(magnitude);
    return Value::Integer(negative ? -integer : integer);
  }

  [[nodiscard, gnu::cold]] Value Fail(std::string_view problem) const {
    return Here().Raise(vm_, problem);
  }
  [[nodiscard, gnu::cold]] Value FailAtToken() const { return Here().RaiseUnexpectedToken(vm_); }

 private:
  // How far a scan goes between payments.
  static constexpr ptrdiff_t kMaxPlainUnits = 1 << 16;
  static constexpr ptrdiff_t kMaxSafeDigits = 15;

  int Current() const { return next_ != end_ ? *next_ : kEnd; }
  bool AtDigit() const { return Current() >= '0' && Current() <= '9'; }
  JsonFault Here() const {
    return {std::span<const Unit>(begin_, end_), static_cast<size_t>(next_ - begin_), encoding_};
  }
  StringView TextFrom(const Unit* start) const { return std::span<const Unit>(start, next_); }

  int SkipWhiteSpace() {
    for (size_t count = 1;; ++count, ++next_) {
      const int unit = Current();
      if (unit != ' ' && unit != '\n' && unit != '\r' && unit != '\t') return unit;
      if (count % 16 == 0) vm_.Charge(2);
    }
  }

  // Wraps around if there are many, and stops once there are too many to convert.
  SANDGLASS_INLINE uint64_t ReadDigits() {
    uint64_t number = 0;
    const Unit* next = next_;
    const Unit* const stop = next + std::min<size_t>(end_ - next, kMaxNumberUnits + 1);
    for (; next != stop && *next >= '0' && *next <= '9'; ++next) {
      number = number * 10 + (*next - '0');
    }
    next_ = next;
    return number;
  }

  Value ReadDecimal(const Unit* start) {
    if (Current() == '.') {
      ++next_;
      if (!AtDigit()) return Fail("Unterminated fractional number in JSON");
      ReadDigits();
    }
    if ((Current() | 0x20) == 'e') {
      ++next_;
      next_ += Current() == '+' || Current() == '-';
      if (!AtDigit()) return Fail("Exponent part is missing a number in JSON");
      ReadDigits();
    }
    return NearestDouble(TextFrom(start));
  }

  Value NearestDouble(StringView text) {
    return Value::Number(ParseDecimalPrefix(vm_, text).value);
  }

  Value LargeInteger(const Unit* start) {
    if (large_integers_ == LargeIntegers::kRound) return NearestDouble(TextFrom(start));
    BigInt* integer = BigInt::Parse(vm_, TextFrom(start));
    const bool exact = integer->extent == 1 && integer->limbs()[0] <= kMaxSafeInteger + 1;
    return exact ? Value::Number(integer->ToDouble()) : Value(integer);
  }

  SANDGLASS_INLINE String* NewPlainString(std::span<const Unit> units) {
    if (units.empty()) return vm_.empty_string();
    String* string = String::Allocate(vm_, units.size(), false);
    auto* out = string->mutable_units<uint8_t>();
    if (end_ - next_ < UnitBlock::kSize) {
      std::copy(units.begin(), units.end(), out);
      return string;
    }
    // A cell's size is a multiple of the block's, so the last block fits too.
    for (size_t i = 0; i < units.size(); i += UnitBlock::kSize) {
      UnitBlock(units.data() + i).Store(out + i);
    }
    return string;
  }

  // Each returns a code unit or a code point, as an Int.
  Value ReadEscape();
  Value ReadCharacter();

  Vm& vm_;
  const Unit* const begin_;
  const Unit* next_;
  const Unit* const end_;
  const JsonEncoding encoding_;
  const LargeIntegers large_integers_;
};

template <typename Unit>
Value JsonLexer<Unit>::ReadAnyString() {
  constexpr ptrdiff_t kChunkUnits = 256;
  char16_t chunk[kChunkUnits + U16_MAX_LENGTH];
  ptrdiff_t size = 0;
  StringBuilder earlier_chunks(vm_);
  for (;;) {
    if (size >= kChunkUnits) {
      vm_.Charge(size / 4);
      earlier_chunks.Append(StringView(chunk, size, true));
      size = 0;
    }
    const int unit = Current();
    if (unit == '"') break;
    if (unit == kEnd) return Fail("Unterminated string in JSON");
    if (unit < ' ') return Fail("Bad control character in string literal in JSON");
    if (unit == '\\' || unit >= 0x80) {
      const Value character = unit == '\\' ? ReadEscape() : ReadCharacter();
      if (character.IsRaised()) return character;
      U16_APPEND_UNSAFE(chunk, size, character.AsInt());
    } else {
      const ptrdiff_t count =
          CopyPlainUnits(next_, std::min(end_ - next_, kChunkUnits - size), chunk + size);
      next_ += count;
      size += count;
    }
  }
  ++next_;
  vm_.Charge(2 + size / 4);
  const StringView last_chunk(chunk, size, true);
  if (earlier_chunks.length() == 0) return String::New(vm_, last_chunk);
  earlier_chunks.Append(last_chunk);
  return earlier_chunks.Finish();
}

template <typename Unit>
Value JsonLexer<Unit>::ReadEscape() {
  ++next_;
  const int letter = Current();
  if (letter == kEnd || letter > 0xFF) return FailAtToken();
  if (letter != 'u') {
    const auto* escape = std::find_if(std::begin(kJsonEscapes), std::end(kJsonEscapes),
                                      [letter](JsonEscape row) { return row.letter == letter; });
    if (escape == std::end(kJsonEscapes)) return Fail("Bad escaped character in JSON");
    ++next_;
    return Value::Int(escape->unit);
  }
  ++next_;
  char16_t unit = 0;
  for (int i = 0; i < 4; ++i, ++next_) {
    if (next_ == end_ || DigitValue(*next_) >= 16) return Fail("Bad Unicode escape in JSON");
    unit = unit * 16 + DigitValue(*next_);
  }
  return Value::Int(unit);
}

template <typename Unit>
Value JsonLexer<Unit>::ReadCharacter() {
  if constexpr (sizeof(Unit) == 1) {
    if (encoding_ == JsonEncoding::kUtf8) {
      const auto available = static_cast<int32_t>(std::min<ptrdiff_t>(end_ - next_, U8_MAX_LENGTH));
      int32_t size = 0;
      UChar32 code_point = 0;
      U8_NEXT(next_, size, available, code_point);
      if (code_point < 0) return Fail("Invalid UTF-8 in JSON");
      next_ += size;
      return Value::Int(code_point);
    }
  }
  return Value::Int(*next_++);
}

}  // namespace sandglass
