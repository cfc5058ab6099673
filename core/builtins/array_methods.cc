#include "core/builtins/array_methods.h"

#include <algorithm>

#include "core/builtins/species.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"

namespace sandglass {
namespace {

uint32_t RequireArrayLength(Vm& vm, uint64_t length) {
  if (length > UINT32_MAX) ThrowRangeError(vm, "Invalid array length");
  return static_cast<uint32_t>(length);
}

}  // namespace

Array* NewArrayOfLength(Vm& vm, uint64_t length) {
  Array* array = Array::New(vm);
  static_cast<void>(array->TrySetLength(vm, RequireArrayLength(vm, length)));
  return array;
}

Array* NewArrayWithRoom(Vm& vm, uint64_t length) {
  vm.ChargeElements(RequireArrayLength(vm, length));
  return Array::New(vm, length);
}

ArrayLike NewArrayOfSpecies(const ArrayLike& source, uint64_t length) {
  Vm& vm = source.vm();
  if (source.AsPlain() != nullptr) {
    Array* array = Array::New(vm, length);
    array->Resize(vm, length);
    return {vm, array, length};
  }
  if (!source.object()->IsArray()) return {vm, NewArrayOfLength(vm, length), length};
  const Value species = SpeciesConstructor(vm, source.object(), Intrinsic::kArray);
  return {vm, Construct(vm, species, {IndexValue(length)}).AsObject(), length};
}

void CopyElements(const ArrayLike& source, uint64_t from, uint64_t count, const ArrayLike& target,
                  uint64_t to) {
  Vm& vm = source.vm();
  const Array* input = source.AsPlain();
  Array* output = AsArray(target.object());
  if (input != nullptr && output != nullptr && output->is_dense() && to <= output->size()) {
    vm.ChargeElements(count);
    if (to + count > output->size()) output->Resize(vm, to + count);
    const Value* in = input->data() + from;
    Value* out = output->data() + to;
    for (uint64_t index = 0; index < count; ++index) {
      if (!in[index].IsEmpty()) out[index] = in[index];
    }
    return;
  }
  for (uint64_t index = 0; index < count; ++index) {
    source.PayForVisit(index);
    const Value element = source.Find(from + index);
    if (!element.IsEmpty()) target.Define(to + index, element);
  }
}

uint64_t RequireSafeLength(Vm& vm, uint64_t length) {
  if (length > kMaxSafeInteger) ThrowTypeError(vm, "a length cannot exceed 2^53 - 1");
  return length;
}

SpliceRange SpliceRange::Read(const ArrayLike& self, const Arguments& args) {
  Vm& vm = self.vm();
  const uint64_t start = ToRelativeIndex(vm, args[0], self.length(), 0);
  const uint64_t rest = self.length() - start;
  uint64_t removed = args.size() == 1 ? rest : 0;
  if (args.size() > 1) removed = std::min(ToLength(vm, args[1]), rest);
  return {start, removed, RequireSafeLength(vm, self.length() - removed + args.From(2).size())};
}

bool IsOtherConstructor(Vm& vm, Value receiver) {
  return receiver != Value(vm.realm()[Intrinsic::kArray].constructor) && IsConstructor(receiver);
}

ArrayLike NewArrayOfConstructor(Vm& vm, Value receiver) {
  const bool is_other = IsOtherConstructor(vm, receiver);
  return {vm, is_other ? Construct(vm, receiver).AsObject() : Array::New(vm), 0};
}

ArrayLike NewArrayOfConstructor(Vm& vm, Value receiver, uint64_t length) {
  Object* result = IsOtherConstructor(vm, receiver)
                       ? Construct(vm, receiver, {IndexValue(length)}).AsObject()
                       : NewArrayWithRoom(vm, length);
  return {vm, result, length};
}

}  // namespace sandglass
