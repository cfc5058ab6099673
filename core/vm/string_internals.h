// How strings are laid out, for the parts of core/vm that make and trace them.

#pragma once

#include "core/vm/string.h"
#include "core/vm/vm.h"

namespace sandglass {

// Its units are in another cell.
struct SliceString : String {
  Cell* owner;
};

// A concatenation. Flattening turns it into a SliceString in place.
struct RopeString : SliceString {
  String* left() const { return static_cast<String*>(owner); }

  String* right;
};

class StringInternals {
 public:
  // It was built by concatenation, so it may well be appended to again.
  static constexpr uint8_t kGrowing = 32;

  // Pays no fuel, and does not check the length.
  SANDGLASS_INLINE static String* AllocateFlat(Vm& vm, size_t length, bool wide) {
    auto* string = vm.heap().Allocate<String>(CellKind::kFlatString,
                                              sizeof(String) + (length << wide), length);
    string->flags = wide ? String::kWide : 0;
    string->data_ = string + 1;
    string->hash_ = 0;
    string->spare_ = 0;
    return string;
  }

  // The cell that holds a flat string's units, which may be the string itself.
  static Cell* OwnerOfUnits(String* string) {
    if (string->kind == CellKind::kSliceString) return static_cast<SliceString*>(string)->owner;
    return static_cast<String*>(const_cast<void*>(string->data_)) - 1;
  }

  static String* NewSlice(Vm& vm, String* parent, StringView units);
  static String* NewRope(Vm& vm, String* left, String* right);
  static String* AppendInPlace(Vm& vm, String* left, StringView right);
  template <typename Unit>
  static void CopyRope(Vm& vm, String* string, uint32_t skipped, Unit* out);
};

[[noreturn]] void ThrowStringTooLong(Vm& vm);

// Copies the units, paying as it goes so that a long copy can pause.
template <typename Unit>
void CopyMetered(Vm& vm, StringView units, Unit* out) {
  constexpr size_t kChunk = size_t{1} << 18;
  for (size_t done = 0; done < units.length(); done += kChunk) {
    const size_t end = done + kChunk < units.length() ? done + kChunk : units.length();
    vm.ChargeBytes((end - done) * sizeof(Unit));
    units.Slice(done, end).CopyTo(out + done);
  }
}

}  // namespace sandglass
