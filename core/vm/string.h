// Immutable strings of UTF-16 code units, stored one byte a unit ("narrow", Latin-1) where they
// can be. A wide string may still hold only Latin-1. Concatenation makes a rope and slicing
// shares its parent's units; both are flattened on demand.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/vm/cell.h"

namespace sandglass {

// If so, it reads the same as UTF-8 and as Latin-1. Pays no fuel.
bool IsAscii(std::string_view text);

// A borrowed run of code units. On the native stack, it keeps its string alive.
class StringView {
 public:
  StringView() = default;
  StringView(const void* data, size_t length, bool wide)
      : data_(data), length_(static_cast<uint32_t>(length)), wide_(wide) {}
  StringView(std::span<const uint8_t> units) : StringView(units.data(), units.size(), false) {}
  StringView(std::span<const char16_t> units) : StringView(units.data(), units.size(), true) {}
  static StringView Latin1(std::string_view text) { return {text.data(), text.size(), false}; }

  uint32_t length() const { return length_; }
  bool empty() const { return length_ == 0; }
  bool wide() const { return wide_; }
  const void* data() const { return data_; }
  std::span<const uint8_t> narrow_units() const {
    return {static_cast<const uint8_t*>(data_), length_};
  }
  std::span<const char16_t> wide_units() const {
    return {static_cast<const char16_t*>(data_), length_};
  }
  char16_t operator[](size_t index) const {
    return wide_ ? wide_units()[index] : narrow_units()[index];
  }
  // A lone surrogate is returned as it is.
  char32_t CodePointAt(size_t index) const;
  StringView Slice(size_t begin, size_t end) const {
    return {static_cast<const char*>(data_) + (begin << wide_), end - begin, wide_};
  }

  // Calls `visitor` with narrow_units() or wide_units().
  template <typename Visitor>
  decltype(auto) Visit(Visitor&& visitor) const {
    return wide_ ? visitor(wide_units()) : visitor(narrow_units());
  }

  // None of these pays fuel.
  bool operator==(StringView other) const;
  int Compare(StringView other) const;
  bool FitsLatin1() const;
  void CopyTo(uint8_t* out) const;  // Requires FitsLatin1().
  void CopyTo(char16_t* out) const;
  uint32_t Hash(uint64_t seed) const;  // Never 0, and the same for both widths.
  // A lone surrogate becomes U+FFFD.
  void AppendUtf8To(std::string& out) const;
  std::string ToUtf8() const;

 private:
  const void* data_ = "";
  uint32_t length_ = 0;
  bool wide_ = false;
};

// Every function that makes a string pays fuel for the units that it writes, and throws a
// RangeError past kMaxLength.
class String : public Cell {
 public:
  static constexpr uint32_t kMaxLength = (1 << 29) - 24;

  static constexpr uint8_t kWide = 4;
  // The only string with these units that is used as a property key. Never an array index.
  static constexpr uint8_t kAtom = 8;
  // Its units are those of the equal atom, which can so be found without hashing.
  static constexpr uint8_t kForwarded = 16;

  static String* New(Vm& vm, StringView units);
  static String* FromLatin1(Vm& vm, std::string_view text) {
    return New(vm, StringView::Latin1(text));
  }
  // Bad UTF-8 becomes U+FFFD.
  static String* FromUtf8(Vm& vm, std::string_view text);
  static String* FromUnit(Vm& vm, char16_t unit);
  static String* FromCodePoint(Vm& vm, char32_t code_point);
  // The caller fills in mutable_units() before anything reads them.
  static String* Allocate(Vm& vm, size_t length, bool wide);
  static String* Concat(Vm& vm, String* left, String* right);
  // Requires begin <= end <= length().
  String* Slice(Vm& vm, size_t begin, size_t end);

  uint32_t length() const { return extent; }
  bool wide() const { return Has(kWide); }
  bool is_atom() const { return Has(kAtom); }
  bool is_flat() const { return data_ != nullptr; }

  StringView View(Vm& vm) {
    if (!is_flat()) Flatten(vm);
    return FlatView();
  }
  // Requires is_flat(), which holds for atoms, for constants, and after View().
  StringView FlatView() const { return {data_, length(), wide()}; }
  template <typename Unit>
  Unit* mutable_units() {
    return reinterpret_cast<Unit*>(this + 1);
  }

  uint32_t Hash(Vm& vm) { return hash_ != 0 ? hash_ : ComputeHash(vm); }
  bool Equals(Vm& vm, String* other) {
    if (this == other) return true;
    return !DiffersPlainly(other) && HasSameUnits(vm, other);
  }
  // Whether another string, not this one, can be told apart without reading its units.
  bool DiffersPlainly(const String* other) const {
    return length() != other->length() || (flags & other->flags & kAtom) != 0;
  }
  // Pays fuel. The result is outside the heap: keep it briefly, or count it with Heap::Reserve.
  std::string ToUtf8(Vm& vm);

 protected:
  friend class Atoms;
  friend class ModuleBuilder;
  friend class StringBuilder;
  friend class StringInternals;

  void Flatten(Vm& vm);
  uint32_t ComputeHash(Vm& vm);
  bool HasSameUnits(Vm& vm, String* other);

  const void* data_;  // Null in a rope.
  uint32_t hash_;     // 0 until it is needed.
  uint32_t spare_;    // Units of room after the end, which a longer string may claim.
};

}  // namespace sandglass
