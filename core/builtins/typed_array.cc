// The constructors of typed arrays. Their methods are in typed_array_prototype.cc.

#include <string>

#include "core/builtins/array_buffer.h"
#include "core/builtins/installers.h"
#include "core/builtins/iterator_protocol.h"
#include "core/builtins/receiver.h"
#include "core/builtins/typed_elements.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

TypedArray* NewView(Vm& vm, Shape* shape, ElementType type, ArrayBuffer* buffer,
                    uint32_t byte_offset, uint32_t length) {
  auto* array = static_cast<TypedArray*>(Object::Allocate(vm, shape));
  array->buffer = buffer;
  array->data = buffer->bytes().data() + byte_offset;
  array->length = length;
  array->byte_offset = byte_offset;
  array->type = type;
  return array;
}

TypedArray* NewZeroed(Vm& vm, Shape* shape, ElementType type, uint64_t length) {
  if (length > ArrayBuffer::kMaxBytes / ElementSize(type)) {
    ThrowRangeError(vm, "Invalid typed array length: " + std::to_string(length));
  }
  return NewView(vm, shape, type, ArrayBuffer::New(vm, length * ElementSize(type)), 0, length);
}

TypedArray* NewViewOfBuffer(Vm& vm, Shape* shape, ElementType type, ArrayBuffer* buffer,
                            const Arguments& args) {
  const size_t element_size = ElementSize(type);
  const auto require_whole = [&](std::string_view what, uint64_t bytes) {
    if (bytes % element_size == 0) return;
    ThrowRangeError(vm, std::string(what) + " of " + std::string(TypedArrayName(type)) +
                            " should be a multiple of " + std::to_string(element_size));
  };
  const size_t size = buffer->bytes().size();
  const uint64_t offset = ToIndex(vm, args[1]);
  require_whole("start offset", offset);
  uint64_t length = offset < size ? (size - offset) / element_size : 0;
  if (args[2].IsUndefined()) {
    require_whole("byte length", size);
  } else {
    length = ToIndex(vm, args[2]);
  }
  if (offset + length * element_size > size) {
    ThrowRangeError(vm, std::to_string(length) + " elements at offset " + std::to_string(offset) +
                            " do not fit a buffer of " + std::to_string(size) + " bytes");
  }
  return NewView(vm, shape, type, buffer, offset, length);
}

// The values that `source` yields if it is iterable, or else its own elements.
ArrayLike ElementsOf(Vm& vm, Value source) {
  const Array* array = AsArray(source);
  Array* values = Array::New(vm);
  if (array != nullptr && array->IsPlain(vm)) {
    AppendAll(vm, values, source);
    return {vm, values};
  }
  const Value method = GetMethod(vm, source, vm.symbols().iterator);
  if (method.IsUndefined()) return {vm, source};
  IteratorRecord record = OpenWithMethod(vm, method, source);
  for (Value value = record.Step(vm); !value.IsEmpty(); value = record.Step(vm)) {
    values->Push(vm, value);
  }
  return {vm, values};
}

Value ConstructOfType(Vm& vm, const Arguments& args, ElementType type) {
  RequireNew(vm, args, TypedArrayName(type));
  vm.Charge(6);
  const uint64_t length = args[0].IsObject() ? 0 : ToIndex(vm, args[0]);
  Shape* shape = InstanceShape(vm, IntrinsicOf(type), args.new_target);
  if (!args[0].IsObject()) return NewZeroed(vm, shape, type, length);
  if (auto* buffer = DynamicCast<ArrayBuffer>(args[0])) {
    return NewViewOfBuffer(vm, shape, type, buffer, args);
  }
  if (const auto* source = DynamicCast<TypedArray>(args[0])) {
    TypedArray* array = NewZeroed(vm, shape, type, source->length);
    CopyElements(vm, source, array, 0);
    return array;
  }
  const ArrayLike source = ElementsOf(vm, args[0]);
  TypedArray* array = NewZeroed(vm, shape, type, source.length());
  ConvertElements(source, array, 0);
  return array;
}

template <ElementType kType>
Value Constructor(Vm& vm, const Arguments& args) {
  return ConstructOfType(vm, args, kType);
}

Value AbstractConstructor(Vm& vm, const Arguments& /*args*/) {
  ThrowTypeError(vm, "Abstract class TypedArray not directly constructable");
}

TypedArray* ConstructWithLength(Vm& vm, Value constructor, uint64_t length) {
  const Value argument = Value::Integer(static_cast<int64_t>(length));
  return ConstructTypedArray(vm, constructor, {&argument, 1}, length);
}

Value From(Vm& vm, const Arguments& args) {
  if (!IsConstructor(args.this_value)) ThrowWrongReceiver(vm, "TypedArray", args.this_value);
  std::optional<Callback> map;
  if (!args[1].IsUndefined()) map.emplace(vm, args[1], args[2]);
  const ArrayLike source = ElementsOf(vm, args[0]);
  TypedArray* array = ConstructWithLength(vm, args.this_value, source.length());
  if (!map) ConvertElements(source, array, 0);
  for (uint32_t i = 0; map && i < source.length(); ++i) {
    vm.Charge(1);
    array->Store(i, ToElementValue(vm, array->type, (*map)(source.Get(i), Value::Integer(i))));
  }
  return array;
}

Value Of(Vm& vm, const Arguments& args) {
  TypedArray* array = ConstructWithLength(vm, args.this_value, args.size());
  ConvertElements(ArrayLike(vm, Array::New(vm, args.From(0))), array, 0);
  return array;
}

constexpr Method kStatics[] = {{"from", 1, &From}, {"of", 0, &Of}};

#define V(name, type) {#name "Array", 3, &Constructor<ElementType::k##name>},
constexpr Method kConstructors[] = {SANDGLASS_ELEMENT_TYPES(V)};
#undef V

}  // namespace

std::string_view TypedArrayName(ElementType type) {
  return kConstructors[static_cast<size_t>(type)].name;
}

TypedArray* NewTypedArray(Vm& vm, ElementType type, uint64_t length) {
  return NewZeroed(vm, vm.realm()[IntrinsicOf(type)].instance_shape, type, length);
}

TypedArray* NewTypedArray(Vm& vm, ElementType type, ArrayBuffer* buffer, uint32_t byte_offset,
                          uint32_t length) {
  Shape* shape = vm.realm()[IntrinsicOf(type)].instance_shape;
  return NewView(vm, shape, type, buffer, byte_offset, length);
}

TypedArray* NewUint8Array(Vm& vm, std::span<const uint8_t> bytes) {
  TypedArray* array = NewTypedArray(vm, ElementType::kUint8, bytes.size());
  MoveBytes(vm, bytes, array->data);
  return array;
}

void InstallTypedArrays(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kTypedArray,
                     .name = "TypedArray",
                     .constructor = &AbstractConstructor,
                     .global = false,
                     .species = true,
                     .statics = kStatics});
  for (size_t i = 0; i < std::size(kConstructors); ++i) {
    const auto type = static_cast<ElementType>(i);
    const Intrinsic id = IntrinsicOf(type);
    realm.DefineClass({.id = id,
                       .name = kConstructors[i].name,
                       .constructor = kConstructors[i].native,
                       .length = kConstructors[i].length,
                       .parent = Intrinsic::kTypedArray,
                       .instance_class = &TypedArray::kClass});
    for (Object* owner : {realm.constructor(id), realm.prototype(id)}) {
      realm.AddValue(owner, "BYTES_PER_ELEMENT", Value::Int(static_cast<int>(ElementSize(type))));
    }
  }
}

}  // namespace sandglass
