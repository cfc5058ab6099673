#include "core/builtins/array_iterator.h"

#include "core/builtins/array_like.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"
#include "core/vm/typed_array.h"

namespace sandglass {
namespace {

class ArrayIterator : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const { tracer.Visit(target); }

  Object* target;  // Null once it has ended.
  uint64_t next_index;
  IterationKind yields;
};

const ObjectClass ArrayIterator::kClass = ObjectClass::Of<ArrayIterator>("Array Iterator");

uint64_t CurrentLength(Vm& vm, Object* target) {
  if (const Array* array = AsArray(target)) return array->length();
  if (const auto* typed = target->As<TypedArray>()) return typed->length;
  return LengthOfArrayLike(vm, target);
}

Value Step(Vm& vm, Value receiver) {
  auto* self = ThisAs<ArrayIterator>(vm, receiver);
  Object* target = self->target;
  if (target == nullptr) return Value::Empty();
  const uint64_t index = self->next_index;
  const uint64_t length = CurrentLength(vm, target);
  if (index >= length) {
    self->target = nullptr;
    return Value::Empty();
  }
  self->next_index = index + 1;
  if (self->yields == IterationKind::kKeys) return IndexValue(index);
  const Value element = ArrayLike(vm, target, length).Get(index);
  return self->yields == IterationKind::kValues ? element : NewPair(vm, IndexValue(index), element);
}

constexpr Method kMethods[] = {NextMethod<&Step>()};

}  // namespace

Object* NewArrayIterator(Vm& vm, Object* target, IterationKind kind) {
  auto* iterator = NewInstance<ArrayIterator>(vm, Intrinsic::kArrayIterator);
  iterator->target = target;
  iterator->yields = kind;
  return iterator;
}

Array* NewPair(Vm& vm, Value key, Value value) {
  const Value pair[] = {key, value};
  return Array::New(vm, pair);
}

void InstallArrayIterator(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kArrayIterator,
                     .name = "Array Iterator",
                     .parent = Intrinsic::kIterator,
                     .instance_class = &ArrayIterator::kClass,
                     .tagged = true,
                     .methods = kMethods});
}

}  // namespace sandglass
