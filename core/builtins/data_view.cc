#include <algorithm>
#include <bit>
#include <string>

#include "core/builtins/array_buffer.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "DataView");
  auto* buffer = DynamicCast<ArrayBuffer>(args[0]);
  if (buffer == nullptr) {
    ThrowTypeError(vm, "First argument to DataView constructor must be an ArrayBuffer");
  }
  const size_t size = buffer->bytes().size();
  const uint64_t offset = ToIndex(vm, args[1]);
  if (offset > size) {
    ThrowRangeError(
        vm, "Start offset " + std::to_string(offset) + " is outside the bounds of the buffer");
  }
  const uint64_t length = args[2].IsUndefined() ? size - offset : ToIndex(vm, args[2]);
  if (length > size - offset) {
    ThrowRangeError(vm, "Invalid DataView length " + std::to_string(length));
  }
  return DataView::New(vm, buffer, offset, length, args.new_target);
}

SANDGLASS_INLINE uint64_t ToOffset(Vm& vm, Value value) {
  return value.IsInt() && value.AsInt() >= 0 ? value.AsInt() : ToIndex(vm, value);
}

SANDGLASS_INLINE uint8_t* AddressIn(Vm& vm, const DataView* view, uint64_t offset, size_t size) {
  if (offset + size > view->byte_length) {
    ThrowRangeError(vm, "Offset is outside the bounds of the DataView");
  }
  return view->bytes().data() + offset;
}

// Copies between the machine's byte order and the one that `little_endian` asks for.
template <size_t kSize>
SANDGLASS_INLINE void CopyInOrder(const uint8_t* from, uint8_t* to, Value little_endian) {
  const bool little = !little_endian.IsUndefined() && ToBoolean(little_endian);
  if (little == (std::endian::native == std::endian::little)) {
    std::copy_n(from, kSize, to);
  } else {
    std::reverse_copy(from, from + kSize, to);
  }
}

template <ElementType kType, size_t kSize>
Value Get(Vm& vm, const Arguments& args) {
  const DataView* view = ThisAs<DataView>(vm, args.this_value);
  uint8_t element[kSize];
  CopyInOrder<kSize>(AddressIn(vm, view, ToOffset(vm, args[0]), kSize), element, args[1]);
  return LoadElement(vm, kType, element);
}

template <ElementType kType, size_t kSize>
Value Set(Vm& vm, const Arguments& args) {
  const DataView* view = ThisAs<DataView>(vm, args.this_value);
  const uint64_t offset = ToOffset(vm, args[0]);
  uint8_t element[kSize];
  StoreElement(kType, element, ToElementValue(vm, kType, args[1]));
  CopyInOrder<kSize>(element, AddressIn(vm, view, offset, kSize), args[2]);
  return {};
}

Value Buffer(Vm& vm, const Arguments& args) {
  return ThisAs<DataView>(vm, args.this_value)->buffer;
}

template <uint32_t DataView::*kField>
Value GetField(Vm& vm, const Arguments& args) {
  return Value::Integer(ThisAs<DataView>(vm, args.this_value)->*kField);
}

#define V(name, type)                                          \
  {{"get" #name, 1, &Get<ElementType::k##name, sizeof(type)>}, \
   {"set" #name, 2, &Set<ElementType::k##name, sizeof(type)>}},
constexpr Method kAccessors[][2] = {SANDGLASS_ELEMENT_TYPES(V)};
#undef V

constexpr Getter kGetters[] = {{"buffer", &Buffer},
                               {"byteLength", &GetField<&DataView::byte_length>},
                               {"byteOffset", &GetField<&DataView::byte_offset>}};

}  // namespace

const ObjectClass DataView::kClass = ObjectClass::Of<DataView>("DataView");

DataView* DataView::New(Vm& vm, ArrayBuffer* buffer, uint32_t byte_offset, uint32_t byte_length,
                        Value new_target) {
  auto* view = NewInstance<DataView>(vm, Intrinsic::kDataView, new_target);
  view->buffer = buffer;
  view->byte_offset = byte_offset;
  view->byte_length = byte_length;
  return view;
}

void DataView::Trace(Tracer& tracer) const {
  tracer.Visit(buffer);
}

void InstallDataView(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kDataView,
                     .name = "DataView",
                     .constructor = &Constructor,
                     .length = 1,
                     .instance_class = &DataView::kClass,
                     .tagged = true,
                     .getters = kGetters});
  for (size_t type = 0; type < std::size(kAccessors); ++type) {
    if (static_cast<ElementType>(type) == ElementType::kUint8Clamped) continue;
    realm.AddMethods(realm.prototype(Intrinsic::kDataView), kAccessors[type]);
  }
}

}  // namespace sandglass
