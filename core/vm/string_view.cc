#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>

#include "core/vm/long_strings.h"
#include "core/vm/string.h"

namespace sandglass {
namespace {

constexpr char32_t kReplacementCharacter = 0xFFFD;

uint64_t Mix(uint64_t left, uint64_t right) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

template <typename T>
uint64_t Load(const uint8_t* bytes) {
  T word;
  std::memcpy(&word, bytes, sizeof(T));
  return word;
}

// Up to eight bytes as a little-endian word, without reading past them.
uint64_t LoadUpToEight(const uint8_t* bytes, size_t count) {
  if (count >= 8) return Load<uint64_t>(bytes);
  if (count >= 4)
    return Load<uint32_t>(bytes) | Load<uint32_t>(bytes + count - 4) << 8 * (count - 4);
  const size_t middle = count / 2;
  return uint64_t{bytes[0]} | uint64_t{bytes[middle]} << 8 * middle |
         uint64_t{bytes[count - 1]} << 8 * (count - 1);
}

// Between widths it copies blocks of a fixed size, for which compilers use vector instructions.
template <typename From, typename To>
void CopyUnits(std::span<const From> units, To* out) {
  constexpr size_t kBlock = 16;
  size_t done = 0;
  for (; sizeof(From) != sizeof(To) && done + kBlock <= units.size(); done += kBlock) {
    From block[kBlock];
    std::memcpy(block, units.data() + done, sizeof(block));
    for (size_t i = 0; i < kBlock; ++i) out[done + i] = static_cast<To>(block[i]);
  }
  std::copy(units.begin() + done, units.end(), out + done);
}

constexpr uint64_t kOdd = 0x9E37'79B9'7F4A'7C15;

// Takes eight units at a time, as a word of their low bytes and a word of their high ones.
SANDGLASS_INLINE uint64_t MixUnits(StringView text, uint64_t seed, uint64_t hash) {
  for (size_t start = 0; start < text.length(); start += 8) {
    uint64_t low = 0;
    uint64_t high = 0;
    if (text.wide()) {
      for (size_t i = 0; i < 8 && start + i < text.length(); ++i) {
        const uint64_t unit = text.wide_units()[start + i];
        low |= (unit & 0xFF) << 8 * i;
        high |= (unit >> 8) << 8 * i;
      }
    } else {
      low = LoadUpToEight(text.narrow_units().data() + start, text.length() - start);
    }
    hash = Mix(low ^ seed, hash ^ kOdd);
    if (high != 0) hash = Mix(high ^ seed, hash + kOdd);
  }
  return hash;
}

uint32_t FinishHash(uint64_t hash) {
  const auto folded = static_cast<uint32_t>(Mix(hash, kOdd));
  return folded != 0 ? folded : 1;
}

}  // namespace

bool IsAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) == 0; });
}

char32_t StringView::CodePointAt(size_t index) const {
  const char16_t unit = (*this)[index];
  if (!U16_IS_LEAD(unit) || index + 1 == length_) return unit;
  const char16_t next = (*this)[index + 1];
  return U16_IS_TRAIL(next) ? U16_GET_SUPPLEMENTARY(unit, next) : unit;
}

bool StringView::operator==(StringView other) const {
  if (length_ != other.length_) return false;
  if (wide_ != other.wide_) return Compare(other) == 0;
  return length_ == 0 || std::memcmp(data_, other.data_, size_t{length_} << wide_) == 0;
}

int StringView::Compare(StringView other) const {
  // Comparing bytes cannot order wide units, but is quick to show that they are equal.
  constexpr size_t kWorthAQuickLook = 64;
  const size_t common = std::min(length_, other.length_);
  if (!wide_ && !other.wide_ && common > 0) {
    if (const int order = std::memcmp(data_, other.data_, common)) return order;
  } else if (wide_ != other.wide_ || common < kWorthAQuickLook ||
             std::memcmp(data_, other.data_, 2 * common) != 0) {
    for (size_t i = 0; i < common; ++i) {
      if (const int order = (*this)[i] - other[i]) return order;
    }
  }
  return static_cast<int>(length_) - static_cast<int>(other.length_);
}

bool StringView::FitsLatin1() const {
  if (!wide_) return true;
  const char16_t* units = wide_units().data();
  size_t i = 0;
  for (; i + 4 <= length_; i += 4) {
    const uint64_t four = Load<uint64_t>(reinterpret_cast<const uint8_t*>(units + i));
    if ((four & 0xFF00'FF00'FF00'FF00) != 0) return false;
  }
  return std::all_of(units + i, units + length_, [](char16_t unit) { return unit <= 0xFF; });
}

void StringView::CopyTo(uint8_t* out) const {
  Visit([out](auto units) { CopyUnits(units, out); });
}

void StringView::CopyTo(char16_t* out) const {
  Visit([out](auto units) { CopyUnits(units, out); });
}

uint32_t StringView::Hash(uint64_t seed) const {
  return FinishHash(MixUnits(*this, seed, seed + length_));
}

uint32_t HashInPieces(Vm& vm, StringView text) {
  static_assert(kUnitsPerPiece % 8 == 0);
  const uint64_t seed = vm.realm().hash_seed;
  uint64_t hash = seed + text.length();
  InPieces(vm, text.length(), kUnitsPerPiece,
           [&](size_t begin, size_t end) { hash = MixUnits(text.Slice(begin, end), seed, hash); });
  return FinishHash(hash);
}

int CompareLongUnits(Vm& vm, StringView left, StringView right) {
  const size_t common = std::min(left.length(), right.length());
  for (size_t begin = 0; begin < common; begin += kUnitsPerPiece) {
    if (begin > 0) GiveWay(vm);
    const size_t end = std::min(common, begin + kUnitsPerPiece);
    if (const int order = left.Slice(begin, end).Compare(right.Slice(begin, end))) return order;
  }
  return static_cast<int>(left.length()) - static_cast<int>(right.length());
}

bool FitsLatin1InPieces(Vm& vm, StringView text) {
  for (size_t begin = 0; text.wide() && begin < text.length(); begin += kUnitsPerPiece) {
    if (begin > 0) GiveWay(vm);
    const size_t end = std::min<size_t>(text.length(), begin + kUnitsPerPiece);
    if (!text.Slice(begin, end).FitsLatin1()) return false;
  }
  return true;
}

void StringView::AppendUtf8To(std::string& out) const {
  const std::span<const uint8_t> bytes = narrow_units();
  if (!wide_ && std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) { return byte < 0x80; })) {
    out.append(static_cast<const char*>(data_), length_);
    return;
  }
  size_t size = out.size();
  out.resize(size + size_t{length_} * (wide_ ? 3 : 2));
  for (size_t i = 0; i < length_;) {
    char32_t code_point = CodePointAt(i);
    i += U16_LENGTH(code_point);
    if (U_IS_SURROGATE(code_point)) code_point = kReplacementCharacter;
    U8_APPEND_UNSAFE(out, size, code_point);
  }
  out.resize(size);
}

std::string StringView::ToUtf8() const {
  std::string text;
  AppendUtf8To(text);
  return text;
}

}  // namespace sandglass
