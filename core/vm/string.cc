#include "core/vm/string.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <cstring>

#include "core/vm/errors.h"
#include "core/vm/long_strings.h"
#include "core/vm/string_builder.h"
#include "core/vm/string_internals.h"

namespace sandglass {
namespace {

// Below these lengths, copying the units is cheaper than sharing them.
constexpr size_t kMinRopeLength = 64;
constexpr size_t kMinSliceLength = 24;

// A rope that has had this many pieces appended is flattened, with room for more, as soon as the
// copy costs no more than this many units for each piece.
constexpr size_t kAppendsBeforeFlattening = 8;
constexpr size_t kUnitsCopiedPerAppend = 512;

// Calls `write` with where the units of a flat string begin.
template <typename Write>
void WithUnits(StringView units, Write&& write) {
  units.Visit([&](auto span) {
    using Unit = typename decltype(span)::value_type;
    write(const_cast<Unit*>(span.data()));
  });
}

bool IsAsciiInPieces(Vm& vm, std::string_view text) {
  bool ascii = true;
  InPieces(vm, text.size(), kUnitsPerPiece, [&](size_t begin, size_t end) {
    ascii = ascii && IsAscii(text.substr(begin, end - begin));
  });
  return ascii;
}

}  // namespace

void ThrowStringTooLong(Vm& vm) {
  ThrowRangeError(vm, "Invalid string length");
}

String* String::Allocate(Vm& vm, size_t length, bool wide) {
  if (length > kMaxLength) ThrowStringTooLong(vm);
  String* string = StringInternals::AllocateFlat(vm, length, wide);
  vm.ChargeBytes(length << wide);
  return string;
}

String* String::New(Vm& vm, StringView units) {
  if (units.length() <= 1) return units.empty() ? vm.empty_string() : FromUnit(vm, units[0]);
  if (units.length() > kMaxLength) ThrowStringTooLong(vm);
  if (!units.wide() && units.length() < kMinRopeLength) {
    String* string = StringInternals::AllocateFlat(vm, units.length(), /*wide=*/false);
    std::memcpy(string->mutable_units<uint8_t>(), units.data(), units.length());
    return string;
  }
  String* string =
      StringInternals::AllocateFlat(vm, units.length(), !FitsLatin1InPieces(vm, units));
  WithUnits(string->FlatView(), [&](auto* out) { CopyMetered(vm, units, out); });
  return string;
}

String* String::FromUtf8(Vm& vm, std::string_view text) {
  if (text.size() <= kMaxLength && IsAsciiInPieces(vm, text)) return FromLatin1(vm, text);
  StringBuilder builder(vm);
  builder.AppendUtf8(text);
  return builder.Finish();
}

String* String::FromUnit(Vm& vm, char16_t unit) {
  if (unit <= 0xFF) return vm.realm().unit_strings[unit];
  String* string = StringInternals::AllocateFlat(vm, 1, /*wide=*/true);
  *string->mutable_units<char16_t>() = unit;
  return string;
}

String* String::FromCodePoint(Vm& vm, char32_t code_point) {
  if (code_point <= 0xFFFF) return FromUnit(vm, code_point);
  StringBuilder builder(vm);
  builder.AppendCodePoint(code_point);
  return builder.Finish();
}

String* StringInternals::NewSlice(Vm& vm, String* parent, StringView units) {
  auto* slice =
      vm.heap().Allocate<SliceString>(CellKind::kSliceString, sizeof(SliceString), units.length());
  slice->flags = parent->flags & String::kWide;
  slice->data_ = units.data();
  slice->hash_ = 0;
  slice->spare_ = 0;
  slice->owner = OwnerOfUnits(parent);
  return slice;
}

// In a rope, `spare_` counts the pieces that were appended to make it.
String* StringInternals::NewRope(Vm& vm, String* left, String* right) {
  auto* rope = vm.heap().Allocate<RopeString>(CellKind::kRopeString, sizeof(RopeString),
                                              left->length() + right->length());
  rope->flags = (left->flags | right->flags) & String::kWide;
  rope->data_ = nullptr;
  rope->hash_ = 0;
  rope->spare_ = left->is_flat() ? 1 : left->spare_ + 1;
  rope->owner = left;
  rope->right = right;
  return rope;
}

// The result shares the units of `left`, and takes over the room after them.
String* StringInternals::AppendInPlace(Vm& vm, String* left, StringView right) {
  String* result = NewSlice(vm, left, {left->data_, left->length() + right.length(), left->wide()});
  result->flags |= kGrowing;
  result->spare_ = left->spare_ - right.length();
  left->spare_ = 0;
  WithUnits(left->FlatView(), [&](auto* out) { CopyMetered(vm, right, out + left->length()); });
  return result;
}

String* String::Concat(Vm& vm, String* left, String* right) {
  if (left->length() == 0) return right;
  if (right->length() == 0) return left;
  const size_t length = size_t{left->length()} + right->length();
  if (length < kMinRopeLength) {
    String* result = StringInternals::AllocateFlat(vm, length, left->wide() || right->wide());
    WithUnits(result->FlatView(), [&](auto* out) {
      left->FlatView().CopyTo(out);
      right->FlatView().CopyTo(out + left->length());
    });
    return result;
  }
  if (length > kMaxLength) ThrowStringTooLong(vm);

  if (!left->is_flat() && left->spare_ >= kAppendsBeforeFlattening &&
      left->spare_ * kUnitsCopiedPerAppend >= left->length() && right->length() < left->length()) {
    left->flags |= StringInternals::kGrowing;
    left->Flatten(vm);
  }
  if (left->is_flat() && left->spare_ >= right->length() && (left->wide() || !right->wide())) {
    // Flattening `right` takes that room if `right` begins with `left`.
    const StringView units = right->View(vm);
    if (left->spare_ >= units.length()) return StringInternals::AppendInPlace(vm, left, units);
  }
  return StringInternals::NewRope(vm, left, right);
}

// Writes the units of `string` from `out`, but for the first `skipped`, which are a whole leaf.
// It recurses only into the shorter half, so the depth is logarithmic.
template <typename Unit>
void StringInternals::CopyRope(Vm& vm, String* string, uint32_t skipped, Unit* out) {
  while (!string->is_flat()) {
    String* const left = static_cast<RopeString*>(string)->left();
    String* const right = static_cast<RopeString*>(string)->right;
    vm.Charge(1);
    if (left->length() >= right->length()) {
      CopyRope(vm, right, 0, out + left->length());
      string = left;
    } else {
      CopyRope(vm, left, skipped, out);
      out += left->length();
      skipped = 0;
      string = right;
    }
  }
  CopyMetered(vm, string->FlatView().Slice(skipped, string->length()), out + skipped);
}

// A string that is appended to and read in turn keeps room at its end, so that each round copies
// only what was added.
void String::Flatten(Vm& vm) {
  auto* const rope = static_cast<RopeString*>(this);
  String* first = rope->left();
  while (!first->is_flat()) first = static_cast<RopeString*>(first)->left();

  const uint32_t added = length() - first->length();
  StringView units;
  Cell* owner = nullptr;
  uint32_t spare = 0;
  uint32_t skipped = 0;
  if (first->spare_ >= added && first->wide() == wide()) {
    units = first->FlatView();
    owner = StringInternals::OwnerOfUnits(first);
    spare = first->spare_ - added;
    skipped = first->length();
    first->spare_ = 0;
  } else {
    const bool growing = Has(StringInternals::kGrowing) ||
                         (first->Has(StringInternals::kGrowing) && added < first->length());
    spare = growing ? std::min(length() / 2, kMaxLength - length()) : 0;
    String* const buffer = StringInternals::AllocateFlat(vm, length() + spare, wide());
    units = buffer->FlatView();
    owner = buffer;
  }
  WithUnits(units, [&](auto* out) { StringInternals::CopyRope(vm, this, skipped, out); });
  kind = CellKind::kSliceString;
  flags |= StringInternals::kGrowing;
  data_ = units.data();
  spare_ = spare;
  rope->owner = owner;
}

String* String::Slice(Vm& vm, size_t begin, size_t end) {
  if (end - begin == length()) return this;
  const StringView units = View(vm).Slice(begin, end);
  if (units.length() < kMinSliceLength) return New(vm, units);
  return StringInternals::NewSlice(vm, this, units);
}

uint32_t String::ComputeHash(Vm& vm) {
  const StringView units = View(vm);
  if (length() >= Atoms::kLongAtomLength) vm.ChargeBytes(length());
  hash_ = HashInPieces(vm, units);
  return hash_;
}

bool String::HasSameUnits(Vm& vm, String* other) {
  const StringView units = View(vm);
  const StringView other_units = other->View(vm);
  if (length() >= Atoms::kLongAtomLength) vm.ChargeBytes(length());
  return EqualInPieces(vm, units, other_units);
}

std::string String::ToUtf8(Vm& vm) {
  vm.ChargeElements(length());
  const StringView units = View(vm);
  if (units.length() <= kUnitsPerPiece) return units.ToUtf8();
  // The text must fit in the quota while it is made. Only the part that is written is ever touched.
  const size_t most_bytes = size_t{units.length()} * (wide() ? 3 : 2);
  std::string text;
  text.reserve(most_bytes);
  for (size_t begin = 0; begin < units.length();) {
    size_t end = std::min<size_t>(units.length(), begin + kUnitsPerPiece);
    if (end < units.length() && U16_IS_LEAD(units[end - 1])) --end;
    units.Slice(begin, end).AppendUtf8To(text);
    begin = end;
    vm.heap().Reserve(text.size());
    vm.heap().Release(text.size());
    GiveWay(vm);
  }
  return text;
}

}  // namespace sandglass
