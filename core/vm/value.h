// A JavaScript value in 64 bits. A double is stored as it is; every other type lives in the
// payload of a NaN that arithmetic never produces, with its tag in the top 16 bits.

#pragma once

#include <bit>
#include <cstdint>

// For the few small functions that the interpreter's speed rests on.
#define SANDGLASS_INLINE inline __attribute__((always_inline))

namespace sandglass {

struct BigInt;
struct Cell;
class Object;
class String;
struct Symbol;

class Value {
 public:
  enum Tag : uint64_t {
    kIntTag = 0xFFF9,
    kSpecialTag,
    kInternalTag,  // A cell that scripts never see, such as a Box.
    kBigIntTag,
    kSymbolTag,
    kStringTag,
    kObjectTag,
  };
  static constexpr int kTagShift = 48;
  static constexpr uint64_t kPayloadMask = (uint64_t{1} << kTagShift) - 1;

  constexpr Value() : bits_(Box(kSpecialTag, kUndefined)) {}
  Value(const Object* object) : bits_(BoxPointer(kObjectTag, object)) {}
  Value(const String* string) : bits_(BoxPointer(kStringTag, string)) {}
  Value(const Symbol* symbol) : bits_(BoxPointer(kSymbolTag, symbol)) {}
  Value(const BigInt* bigint) : bits_(BoxPointer(kBigIntTag, bigint)) {}

  static constexpr Value Undefined() { return {}; }
  static constexpr Value Null() { return FromBits(Box(kSpecialTag, kNull)); }
  // No value: an array's hole, a variable not yet initialized, or the end of an iteration. It
  // must never reach a script.
  static constexpr Value Empty() { return FromBits(Box(kSpecialTag, kEmpty)); }
  // Returned in place of a result, by the functions that say so: an exception is waiting in the Vm.
  static constexpr Value Raised() { return FromBits(Box(kSpecialTag, kRaised)); }
  static constexpr Value Bool(bool flag) { return FromBits(Box(kSpecialTag, kFalse + flag)); }
  static constexpr Value Int(int32_t number) {
    return FromBits(Box(kIntTag, static_cast<uint32_t>(number)));
  }
  // `number` must come from arithmetic. Use Number() for any other, since a NaN that was read
  // from a buffer could pose as a pointer.
  static constexpr Value Double(double number) { return FromBits(std::bit_cast<uint64_t>(number)); }
  static constexpr Value NaN() { return FromBits(0x7FF8'0000'0000'0000); }
  // Any double; stored as an int32 if it is one.
  static Value Number(double number) {
    if (number >= INT32_MIN && number <= INT32_MAX) {
      const auto integer = static_cast<int32_t>(number);
      const bool exact = Double(integer) == Double(number);  // Compares bits, so -0 is not 0.
      return exact ? Int(integer) : Double(number);
    }
    return __builtin_isnan(number) ? NaN() : Double(number);
  }
  static constexpr Value Integer(int64_t number) {
    const auto narrow = static_cast<int32_t>(number);
    return narrow == number ? Int(narrow) : Double(static_cast<double>(number));
  }
  static Value Internal(const Cell* cell) { return FromBits(BoxPointer(kInternalTag, cell)); }
  static constexpr Value FromBits(uint64_t bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }

  constexpr bool IsInt() const { return tag() == kIntTag; }
  constexpr bool IsDouble() const { return tag() < kIntTag; }
  constexpr bool IsNumber() const { return tag() <= kIntTag; }
  constexpr bool IsUndefined() const { return *this == Undefined(); }
  constexpr bool IsNull() const { return *this == Null(); }
  constexpr bool IsNullish() const { return (bits_ | 1) == Null().bits_; }
  constexpr bool IsBool() const { return (bits_ | 1) == Bool(true).bits_; }
  constexpr bool IsEmpty() const { return *this == Empty(); }
  constexpr bool IsRaised() const { return *this == Raised(); }
  constexpr bool IsCell() const { return tag() >= kInternalTag; }
  constexpr bool IsInternal() const { return tag() == kInternalTag; }
  constexpr bool IsBigInt() const { return tag() == kBigIntTag; }
  constexpr bool IsSymbol() const { return tag() == kSymbolTag; }
  constexpr bool IsString() const { return tag() == kStringTag; }
  constexpr bool IsObject() const { return tag() == kObjectTag; }

  // Each requires the matching Is...(). A whole number may be stored either way.
  constexpr int32_t AsInt() const { return static_cast<int32_t>(bits_); }
  constexpr double AsDouble() const { return std::bit_cast<double>(bits_); }
  constexpr double AsNumber() const { return IsInt() ? AsInt() : AsDouble(); }
  constexpr bool AsBool() const { return (bits_ & 1) != 0; }
  Cell* AsCell() const { return AsPointer<Cell>(); }
  BigInt* AsBigInt() const { return AsPointer<BigInt>(); }
  Symbol* AsSymbol() const { return AsPointer<Symbol>(); }
  String* AsString() const { return AsPointer<String>(); }
  Object* AsObject() const { return AsPointer<Object>(); }
  // An unchecked cast to any type of cell.
  template <typename T>
  T* AsPointer() const {
    return reinterpret_cast<T*>(bits_ & kPayloadMask);
  }

  constexpr uint64_t bits() const { return bits_; }
  constexpr uint64_t tag() const { return bits_ >> kTagShift; }

  // Compares representations. JavaScript's equalities are in operators.h.
  constexpr bool operator==(const Value&) const = default;

 private:
  enum Special : uint64_t { kUndefined, kNull, kFalse, kTrue, kEmpty, kRaised };

  static constexpr uint64_t Box(Tag tag, uint64_t payload) { return tag << kTagShift | payload; }
  static uint64_t BoxPointer(Tag tag, const void* cell) {
    return Box(tag, reinterpret_cast<uintptr_t>(cell));
  }

  uint64_t bits_;
};

}  // namespace sandglass
