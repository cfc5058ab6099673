// The part of typed arrays that property access needs. Buffers have a fixed length and are never
// detached, so a view's bounds never change.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vm/object.h"

namespace sandglass {

// V(name, the C++ type of an element)
#define SANDGLASS_ELEMENT_TYPES(V) \
  V(Int8, int8_t)                  \
  V(Uint8, uint8_t)                \
  V(Uint8Clamped, uint8_t)         \
  V(Int16, int16_t)                \
  V(Uint16, uint16_t)              \
  V(Int32, int32_t)                \
  V(Uint32, uint32_t)              \
  V(Float32, float)                \
  V(Float64, double)               \
  V(BigInt64, int64_t)             \
  V(BigUint64, uint64_t)

enum class ElementType : uint8_t {
#define V(name, type) k##name,
  SANDGLASS_ELEMENT_TYPES(V)
#undef V
};

size_t ElementSize(ElementType type);
inline bool HoldsBigInts(ElementType type) {
  return type >= ElementType::kBigInt64;
}

// ToBigInt or ToNumber, as the type needs. May run script.
Value ToElementValue(Vm& vm, ElementType type, Value value);
// In the machine's byte order, at any alignment. `value` is from ToElementValue.
Value LoadElement(Vm& vm, ElementType type, const uint8_t* address);
void StoreElement(ElementType type, uint8_t* address, Value value);

// Make one with Object::Allocate or NewInstance, then set every field.
class TypedArray : public Object {
 public:
  static const ObjectClass kClass;

  // Each requires index < length.
  Value Load(Vm& vm, size_t index) const {
    return LoadElement(vm, type, data + index * ElementSize(type));
  }
  void Store(size_t index, Value converted) const {
    StoreElement(type, data + index * ElementSize(type), converted);
  }
  void Trace(Tracer& tracer) const;

  Object* buffer;  // Keeps `data` alive.
  uint8_t* data;
  uint32_t length;  // In elements.
  uint32_t byte_offset;
  ElementType type;
};

}  // namespace sandglass
