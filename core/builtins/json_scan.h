// Finds and copies the plain part of a JSON string, eight code units at a time.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/vm/value.h"

namespace sandglass {

// Printable ASCII that needs no escape, and so is the same in every encoding.
constexpr bool IsPlainInJson(char16_t unit) {
  return unit >= 0x20 && unit < 0x80 && unit != '"' && unit != '\\';
}

struct JsonEscape {
  char letter;
  char16_t unit;
};

// The most common come first.
inline constexpr JsonEscape kJsonEscapes[] = {{'n', '\n'}, {'"', '"'}, {'\\', '\\'}, {'t', '\t'},
                                              {'r', '\r'}, {'/', '/'}, {'b', '\b'},  {'f', '\f'}};

// Code units of either width, in one vector register.
class UnitBlock {
 public:
  static constexpr ptrdiff_t kSize = 8;

  SANDGLASS_INLINE explicit UnitBlock(const char16_t* units) {
    std::memcpy(&lanes_, units, sizeof(lanes_));
  }
  SANDGLASS_INLINE explicit UnitBlock(const uint8_t* units) {
    uint64_t word = 0;
    std::memcpy(&word, units, sizeof(word));
    lanes_ = std::bit_cast<Lanes>(__builtin_shufflevector(std::bit_cast<Octets>(Words{word, 0}),
                                                          Octets{}, 0, 16, 1, 17, 2, 18, 3, 19, 4,
                                                          20, 5, 21, 6, 22, 7, 23));
  }

  SANDGLASS_INLINE void Store(char16_t* out) const { std::memcpy(out, &lanes_, sizeof(lanes_)); }
  // Keeps the low byte of each unit.
  SANDGLASS_INLINE void Store(uint8_t* out) const {
    const uint64_t word = LowBytes(lanes_);
    std::memcpy(out, &word, sizeof(word));
  }

  SANDGLASS_INLINE bool operator==(const UnitBlock& other) const {
    return LowBytes(lanes_ != other.lanes_) == 0;
  }

  // How many units come before the first that is not plain.
  SANDGLASS_INLINE ptrdiff_t CountPlain() const {
    const Lanes special = (lanes_ < 0x20) | (lanes_ > 0x7F) | (lanes_ == '"') | (lanes_ == '\\');
    return std::countr_zero(LowBytes(special)) / 8;
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  using Lanes = int16_t __attribute__((vector_size(16)));
  using Octets = uint8_t __attribute__((vector_size(16)));
  using Words = uint64_t __attribute__((vector_size(16)));

  SANDGLASS_INLINE static uint64_t LowBytes(Lanes lanes) {
    const auto bytes = std::bit_cast<Octets>(lanes);
    return std::bit_cast<Words>(__builtin_shufflevector(bytes, bytes, 0, 2, 4, 6, 8, 10, 12, 14, 16,
                                                        18, 20, 22, 24, 26, 28, 30))[0];
  }

  Lanes lanes_;
};

// The first unit that is not plain, or `end`.
template <typename Unit>
SANDGLASS_INLINE const Unit* SkipPlainUnits(const Unit* next, const Unit* end) {
  for (; end - next >= UnitBlock::kSize; next += UnitBlock::kSize) {
    const ptrdiff_t plain = UnitBlock(next).CountPlain();
    if (plain < UnitBlock::kSize) return next + plain;
  }
  while (next != end && IsPlainInJson(*next)) ++next;
  return next;
}

// Copies up to the first unit that is not plain, and returns how many that was. `out` needs room
// for all `size` units.
template <typename Unit, typename OutUnit>
SANDGLASS_INLINE ptrdiff_t CopyPlainUnits(const Unit* units, ptrdiff_t size, OutUnit* out) {
  if (size < UnitBlock::kSize) {
    ptrdiff_t count = 0;
    for (; count < size && IsPlainInJson(units[count]); ++count) out[count] = units[count];
    return count;
  }
  const ptrdiff_t last = size - UnitBlock::kSize;  // The last block overlaps the one before.
  for (ptrdiff_t offset = 0;; offset += UnitBlock::kSize) {
    if (offset > last) offset = last;
    const UnitBlock block(units + offset);
    block.Store(out + offset);
    const ptrdiff_t plain = block.CountPlain();
    if (plain < UnitBlock::kSize) return offset + plain;
    if (offset == last) return size;
  }
}

}  // namespace sandglass
