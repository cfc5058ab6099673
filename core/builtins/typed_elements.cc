#include "core/builtins/typed_elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#include "core/builtins/array_buffer.h"
#include "core/vm/errors.h"
#include "core/vm/function.h"

namespace sandglass {
namespace {

constexpr size_t kChunkElements = 1 << 12;
// Sorting by comparison is quicker up to here.
constexpr size_t kMinRadixSortSize = 256;

// Calls `visit(index)` for each index from `begin` to `end`.
template <typename Visitor>
SANDGLASS_INLINE void ForEachIndex(Vm& vm, size_t begin, size_t end, Visitor visit) {
  while (begin < end) {
    const size_t stop = std::min(end, begin + kChunkElements);
    vm.ChargeElements(stop - begin);
    for (; begin < stop; ++begin) visit(begin);
  }
}

// Calls `visit` with the elements, as a span of their C++ type.
template <typename Visitor>
auto VisitElements(const TypedArray* array, Visitor visit) {
  switch (array->type) {
#define V(name, type)        \
  case ElementType::k##name: \
    return visit(std::span(reinterpret_cast<type*>(array->data), array->length));
    SANDGLASS_ELEMENT_TYPES(V)
#undef V
  }
  __builtin_unreachable();
}

template <typename Element>
using BitsOf = std::make_unsigned_t<
    std::conditional_t<std::is_integral_v<Element>, Element,
                       std::conditional_t<sizeof(Element) == sizeof(int32_t), int32_t, int64_t>>>;

// An unsigned integer that is in the same order as the element.
template <typename Element>
SANDGLASS_INLINE BitsOf<Element> SortKey(Element element) {
  using Bits = BitsOf<Element>;
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  const auto bits = std::bit_cast<Bits>(element);
  if constexpr (std::is_integral_v<Element>) {
    return std::is_signed_v<Element> ? bits ^ kSign : bits;
  } else {
    if (std::isnan(element)) return std::numeric_limits<Bits>::max();
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
  }
}

// One pass for each byte of the keys, from the least significant.
template <typename Element>
void RadixSort(Vm& vm, std::span<Element> elements) {
  const size_t size = elements.size();
  Element* from = elements.data();
  Element* to = Bytes::New(vm, elements.size_bytes())->template data<Element>();
  for (size_t shift = 0; shift < 8 * sizeof(Element); shift += 8) {
    const auto digit = [=](size_t i) { return static_cast<uint8_t>(SortKey(from[i]) >> shift); };
    std::array<uint32_t, 256> places = {};
    ForEachIndex(vm, 0, size, [&](size_t i) { ++places[digit(i)]; });
    if (places[digit(0)] == size) continue;
    std::exclusive_scan(places.begin(), places.end(), places.begin(), uint32_t{0});
    ForEachIndex(vm, 0, size, [&](size_t i) { to[places[digit(i)]++] = from[i]; });
    std::swap(from, to);
  }
  if (from == elements.data()) return;
  ForEachIndex(vm, 0, size, [&](size_t i) { elements[i] = from[i]; });
}

// How many elements come before the first that equals `number`; or -1 if none does.
template <typename Iterator>
ptrdiff_t CountBefore(Vm& vm, Iterator begin, Iterator end, double number) {
  using Element = std::iter_value_t<Iterator>;
  using Limits = std::numeric_limits<Element>;
  const bool in_range = number >= static_cast<double>(Limits::lowest()) &&
                        number <= static_cast<double>(Limits::max());
  if (Limits::is_integer && !in_range) return -1;
  const auto wanted = static_cast<Element>(number);
  if (wanted != number) return -1;
  for (Iterator next = begin; next != end;) {
    const Iterator stop = next + std::min<ptrdiff_t>(end - next, kChunkElements);
    const Iterator found = std::find(next, stop, wanted);
    vm.ChargeElements(found - next);
    if (found != stop) return found - begin;
    next = stop;
  }
  return -1;
}

bool HaveSameBits(ElementType source, ElementType target) {
  const auto is_float = [](ElementType type) {
    return type == ElementType::kFloat32 || type == ElementType::kFloat64;
  };
  if (source == target) return true;
  if (source == ElementType::kInt8 && target == ElementType::kUint8Clamped) return false;
  return !is_float(source) && !is_float(target) && ElementSize(source) == ElementSize(target);
}

}  // namespace

void CopyElements(Vm& vm, const TypedArray* source, TypedArray* target, size_t offset) {
  if (HoldsBigInts(source->type) != HoldsBigInts(target->type)) {
    ThrowTypeError(vm, "Cannot mix BigInt and other types, use explicit conversions");
  }
  if (HaveSameBits(source->type, target->type)) {
    return MoveBytes(vm, *BytesOf(source), target->data + offset * ElementSize(target->type));
  }
  if (source->buffer == target->buffer) {
    TypedArray* copy = NewTypedArray(vm, source->type, source->length);
    CopyElements(vm, source, copy, 0);
    source = copy;
  }
  for (size_t i = 0; i < source->length; ++i) {
    vm.Charge(1);
    target->Store(offset + i, source->Load(vm, i));
  }
}

void ConvertElements(const ArrayLike& source, TypedArray* target, size_t offset) {
  Vm& vm = source.vm();
  const bool holds_numbers = !HoldsBigInts(target->type);
  for (size_t i = 0; i < source.length(); ++i) {
    vm.Charge(1);
    const Value value = source.Get(i);
    const bool ready = holds_numbers && value.IsNumber();
    target->Store(offset + i, ready ? value : ToElementValue(vm, target->type, value));
  }
}

void FillElements(Vm& vm, TypedArray* array, size_t begin, size_t end, Value converted) {
  if (begin >= end) return;
  array->Store(begin, converted);
  const size_t size = ElementSize(array->type);
  uint8_t* const first = array->data + begin * size;
  // Each copy doubles what is filled, until its source would no longer fit the processor's cache.
  for (size_t filled = 1; filled < end - begin;) {
    const size_t count = std::min({filled, end - begin - filled, kChunkElements});
    MoveBytes(vm, {first, count * size}, first + filled * size);
    filled += count;
  }
}

void ReverseElements(Vm& vm, TypedArray* array) {
  VisitElements(array, [&vm](auto elements) {
    while (elements.size() > 1) {
      const size_t count = std::min(elements.size() / 2, kChunkElements);
      vm.ChargeElements(count);
      std::swap_ranges(elements.begin(), elements.begin() + count, elements.rbegin());
      elements = elements.subspan(count, elements.size() - 2 * count);
    }
  });
}

void SortElements(Vm& vm, TypedArray* array) {
  VisitElements(array, [&vm](auto elements) {
    if (elements.size() >= kMinRadixSortSize) return RadixSort(vm, elements);
    vm.Charge(elements.size() * std::bit_width(elements.size()) / 2);
    std::sort(elements.begin(), elements.end(),
              [](auto left, auto right) { return SortKey(left) < SortKey(right); });
  });
}

int32_t FindElement(Vm& vm, const TypedArray* array, size_t begin, double number) {
  return VisitElements(array, [&](auto elements) {
    const ptrdiff_t passed = CountBefore(vm, elements.begin() + begin, elements.end(), number);
    return passed < 0 ? -1 : static_cast<int32_t>(begin + passed);
  });
}

int32_t FindLastElement(Vm& vm, const TypedArray* array, double number) {
  return VisitElements(array, [&](auto elements) {
    const ptrdiff_t passed = CountBefore(vm, elements.rbegin(), elements.rend(), number);
    return passed < 0 ? -1 : static_cast<int32_t>(elements.size() - 1 - passed);
  });
}

TypedArray* ConstructTypedArray(Vm& vm, Value constructor, std::span<const Value> arguments,
                                uint64_t least_length) {
  auto* array = DynamicCast<TypedArray>(Construct(vm, constructor, arguments, constructor));
  if (array == nullptr || array->length < least_length) {
    ThrowTypeError(vm, "the constructor did not make a typed array of enough elements");
  }
  return array;
}

}  // namespace sandglass
