#include "core/builtins/array_buffer.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/species.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

// The most that is copied or cleared between payments.
constexpr size_t kChunkBytes = size_t{1} << 18;

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "ArrayBuffer");
  const uint64_t size = ToIndex(vm, args[0]);
  if (args[1].IsObject() && !args[1].AsObject()->Get(vm, vm.Key("maxByteLength")).IsUndefined()) {
    RefuseUnsupported("a resizable ArrayBuffer", "leave maxByteLength out, and copy to grow");
  }
  return ArrayBuffer::New(vm, size, args.new_target);
}

Value IsView(Vm& /*vm*/, const Arguments& args) {
  return Value::Bool(DynamicCast<TypedArray>(args[0]) != nullptr ||
                     DynamicCast<DataView>(args[0]) != nullptr);
}

Value ByteLength(Vm& vm, const Arguments& args) {
  return Value::Int(static_cast<int32_t>(ThisAs<ArrayBuffer>(vm, args.this_value)->bytes().size()));
}

Value AlwaysFalse(Vm& vm, const Arguments& args) {
  ThisAs<ArrayBuffer>(vm, args.this_value);
  return Value::Bool(false);
}

Value Slice(Vm& vm, const Arguments& args) {
  auto* self = ThisAs<ArrayBuffer>(vm, args.this_value);
  const size_t size = self->bytes().size();
  const uint64_t begin = ToRelativeIndex(vm, args[0], size, 0);
  const uint64_t count = std::max(ToRelativeIndex(vm, args[1], size, size), begin) - begin;
  const Value species = SpeciesConstructor(vm, self, Intrinsic::kArrayBuffer);
  auto* copy =
      DynamicCast<ArrayBuffer>(Construct(vm, species, {Value::Int(static_cast<int32_t>(count))}));
  if (copy == nullptr || copy == self || copy->bytes().size() < count) {
    ThrowTypeError(vm, "the species constructor did not make a new ArrayBuffer of enough bytes");
  }
  MoveBytes(vm, self->bytes().subspan(begin, count), copy->bytes().data());
  return copy;
}

constexpr Method kMethods[] = {{"slice", 2, &Slice}};
constexpr Method kStatics[] = {{"isView", 1, &IsView}};
constexpr Getter kGetters[] = {{"byteLength", &ByteLength},
                               {"detached", &AlwaysFalse},
                               {"maxByteLength", &ByteLength},
                               {"resizable", &AlwaysFalse}};

}  // namespace

const ObjectClass ArrayBuffer::kClass = ObjectClass::Of<ArrayBuffer>("ArrayBuffer");

ArrayBuffer* ArrayBuffer::New(Vm& vm, uint64_t size, Value new_target) {
  auto* buffer = NewInstance<ArrayBuffer>(vm, Intrinsic::kArrayBuffer, new_target);
  if (size > kMaxBytes) {
    ThrowRangeError(
        vm, "Array buffer allocation failed: the limit is " + std::to_string(kMaxBytes) + " bytes");
  }
  buffer->storage = Bytes::New(vm, size);
  for (size_t done = 0; done < size; done += kChunkBytes) {
    const size_t count = std::min(size - done, kChunkBytes);
    vm.ChargeBytes(count);
    std::memset(buffer->storage->data() + done, 0, count);
  }
  return buffer;
}

void ArrayBuffer::Trace(Tracer& tracer) const {
  tracer.Visit(storage);
}

std::optional<std::span<uint8_t>> BytesOf(Value value) {
  if (const auto* array = DynamicCast<TypedArray>(value)) {
    return std::span(array->data, array->length * ElementSize(array->type));
  }
  if (const auto* view = DynamicCast<DataView>(value)) return view->bytes();
  if (const auto* buffer = DynamicCast<ArrayBuffer>(value)) return buffer->bytes();
  return std::nullopt;
}

void MoveBytes(Vm& vm, std::span<const uint8_t> from, uint8_t* to) {
  const bool backward = std::less<>()(from.data(), to);
  for (size_t done = 0; done < from.size(); done += kChunkBytes) {
    const size_t count = std::min(from.size() - done, kChunkBytes);
    const size_t offset = backward ? from.size() - done - count : done;
    vm.ChargeBytes(count);
    std::memmove(to + offset, from.data() + offset, count);
  }
}

void InstallArrayBuffer(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kArrayBuffer,
                     .name = "ArrayBuffer",
                     .constructor = &Constructor,
                     .length = 1,
                     .instance_class = &ArrayBuffer::kClass,
                     .tagged = true,
                     .species = true,
                     .methods = kMethods,
                     .getters = kGetters,
                     .statics = kStatics});
}

}  // namespace sandglass
