#include "core/vm/iteration.h"

#include <utility>

#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/diagnostics.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

Value CallNext(Vm& vm, Value iterator, Value next) {
  const auto* native = DynamicCast<NativeFunction>(next);
  if (native != nullptr && native->step != nullptr) return native->step(vm, iterator);
  return ValueOfIteratorResult(vm, Call(vm, next, iterator));
}

}  // namespace

IteratorRecord IteratorRecord::Open(Vm& vm, Value iterable, Blame blame) {
  if (const Array* array = AsArray(iterable); array != nullptr && array->IsPlain(vm)) {
    return {iterable, Value::Int(0)};
  }
  return OpenAsObject(vm, iterable, blame);
}

IteratorRecord IteratorRecord::OpenAsObject(Vm& vm, Value iterable, Blame blame) {
  const Value method =
      iterable.IsNullish() ? Value() : GetProperty(vm, iterable, vm.symbols().iterator);
  if (!IsCallable(method)) ThrowNotIterable(vm, iterable, blame);
  const Value iterator = Call(vm, method, iterable);
  if (!iterator.IsObject()) {
    ThrowTypeError(vm, "Result of the Symbol.iterator method is not an object");
  }
  return FromIterator(vm, iterator.AsObject());
}

IteratorRecord IteratorRecord::FromIterator(Vm& vm, Object* iterator) {
  const Value next = iterator->Get(vm, vm.names().next);
  // An int32 would mean an index; as a double it is just as uncallable.
  return {iterator, next.IsInt() ? Value::Double(next.AsInt()) : next};
}

// The record counts as done while script runs, so that it stays so if that throws.
Value IteratorRecord::Step(Vm& vm) {
  vm.Charge(1);
  if (done()) return Value::Empty();
  Value saved_next = std::exchange(next, Value::Empty());
  Value value = Value::Empty();
  if (!saved_next.IsInt()) {
    value = CallNext(vm, iterator, saved_next);
  } else if (const auto index = static_cast<uint32_t>(saved_next.AsInt());
             index < iterator.AsPointer<Array>()->length()) {
    value = GetElement(vm, iterator, Value::Integer(index));
    saved_next = Value::Int(static_cast<int32_t>(index + 1));
  }
  if (!value.IsEmpty()) next = saved_next;
  return value;
}

void IteratorRecord::Close(Vm& vm) {
  const Value saved_next = std::exchange(next, Value::Empty());
  if (saved_next.IsEmpty() || saved_next.IsInt()) return;
  const Value method = GetMethod(vm, iterator, vm.names().return_);
  if (!method.IsUndefined()) RequireIteratorResult(vm, Call(vm, method, iterator));
}

void IteratorRecord::CloseQuietly(Vm& vm) {
  const Value origin = SaveThrowOrigin(vm);
  Attempt(vm, [&] {
    Close(vm);
    return Value();
  });
  RestoreThrowOrigin(vm, origin);
}

void AppendAll(Vm& vm, Array* target, Value iterable, Blame blame) {
  if (const Array* source = AsArray(iterable); source != nullptr && source->IsPlain(vm)) {
    vm.ChargeElements(source->size());
    target->Reserve(vm, size_t{target->size()} + source->size());
    for (const Value element : source->elements()) {
      target->Push(vm, element.IsEmpty() ? Value() : element);
    }
    return;
  }
  IteratorRecord record = IteratorRecord::Open(vm, iterable, blame);
  for (Value value = record.Step(vm); !value.IsEmpty(); value = record.Step(vm)) {
    target->Push(vm, value);
  }
}

Object* NewIteratorResult(Vm& vm, Value value, bool done) {
  const Value values[] = {value, Value::Bool(done)};
  return Object::New(vm, vm.realm().shape(KnownShape::kIteratorResult), values);
}

Object* RequireIteratorResult(Vm& vm, Value result) {
  if (!result.IsObject()) {
    ThrowTypeError(vm, "Iterator result " + Describe(vm, result) + " is not an object");
  }
  return result.AsObject();
}

Value ValueOfIteratorResult(Vm& vm, Value result) {
  Object* const object = RequireIteratorResult(vm, result);
  if (object->shape() == vm.realm().shape(KnownShape::kIteratorResult)) {
    return ToBoolean(object->slots()[1]) ? Value::Empty() : object->slots()[0];
  }
  if (ToBoolean(object->Get(vm, vm.names().done))) return Value::Empty();
  return object->Get(vm, vm.names().value);
}

}  // namespace sandglass
