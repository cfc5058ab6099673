#include "core/vm/typed_array.h"

#include <cmath>
#include <cstring>

#include "core/vm/bigint.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

template <typename T>
Value Load(Vm& vm, const uint8_t* address) {
  T element;
  std::memcpy(&element, address, sizeof(T));
  if constexpr (std::is_same_v<T, int64_t>) {
    return BigInt::FromInt64(vm, element);
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return BigInt::FromUint64(vm, element);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(element) ? Value::NaN() : Value::Double(element);
  } else {
    return Value::Integer(element);
  }
}

template <typename T>
void Store(uint8_t* address, Value value) {
  T element;
  if constexpr (std::is_floating_point_v<T>) {
    element = static_cast<T>(value.AsNumber());
  } else if constexpr (sizeof(T) == sizeof(uint64_t)) {
    element = static_cast<T>(value.AsBigInt()->ToUint64());
  } else {
    element = static_cast<T>(value.IsInt() ? value.AsInt() : DoubleToInt32(value.AsDouble()));
  }
  std::memcpy(address, &element, sizeof(T));
}

// Rounds a half to even.
Value ClampToByte(double number) {
  return Value::Int(number > 0 ? static_cast<int32_t>(std::nearbyint(std::fmin(number, 255))) : 0);
}

}  // namespace

size_t ElementSize(ElementType type) {
  static constexpr uint8_t kSizes[] = {
#define V(name, element) sizeof(element),
      SANDGLASS_ELEMENT_TYPES(V)
#undef V
  };
  return kSizes[static_cast<size_t>(type)];
}

Value ToElementValue(Vm& vm, ElementType type, Value value) {
  if (HoldsBigInts(type)) return ToBigInt(vm, value);
  return value.IsNumber() ? value : Value::Number(ToNumberSlowly(vm, value));
}

Value LoadElement(Vm& vm, ElementType type, const uint8_t* address) {
  switch (type) {
#define V(name, element)     \
  case ElementType::k##name: \
    return Load<element>(vm, address);
    SANDGLASS_ELEMENT_TYPES(V)
#undef V
  }
  __builtin_unreachable();
}

void StoreElement(ElementType type, uint8_t* address, Value value) {
  if (type == ElementType::kUint8Clamped) value = ClampToByte(value.AsNumber());
  switch (type) {
#define V(name, element)     \
  case ElementType::k##name: \
    return Store<element>(address, value);
    SANDGLASS_ELEMENT_TYPES(V)
#undef V
  }
}

}  // namespace sandglass
