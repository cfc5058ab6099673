// Iterator, and the methods that consume one.

#include "core/builtins/installers.h"
#include "core/builtins/iterator_protocol.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/operators.h"

namespace sandglass {
namespace {

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "Iterator");
  if (args.new_target == Value(args.callee)) {
    ThrowTypeError(vm, "Iterator is an abstract class: extend it, or use Iterator.from");
  }
  return NewInstance<Object>(vm, Intrinsic::kIterator, args.new_target);
}

// Gives an iterator of any origin the methods of Iterator.prototype.
class Wrapper : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const {
    tracer.Visit(wrapped.iterator);
    tracer.Visit(wrapped.next);
  }

  IteratorRecord wrapped;
};

const ObjectClass Wrapper::kClass = ObjectClass::Of<Wrapper>("Iterator.from's result");

Value From(Vm& vm, const Arguments& args) {
  if (!args[0].IsString()) RequireObject(vm, args[0], "the argument of Iterator.from");
  const IteratorRecord record = OpenIterableOrIterator(vm, args[0]);
  if (OrdinaryHasInstance(vm, vm.realm()[Intrinsic::kIterator].constructor, record.iterator)) {
    return record.iterator;
  }
  auto* wrapper = NewInstance<Wrapper>(vm, Intrinsic::kIteratorWrapper);
  wrapper->wrapped = record;
  return wrapper;
}

Value WrapperNext(Vm& vm, const Arguments& args) {
  const IteratorRecord& wrapped = ThisAs<Wrapper>(vm, args.this_value)->wrapped;
  return Call(vm, wrapped.next, wrapped.iterator);
}

Value WrapperReturn(Vm& vm, const Arguments& args) {
  const Value iterator = ThisAs<Wrapper>(vm, args.this_value)->wrapped.iterator;
  const Value method = GetMethod(vm, iterator, vm.names().return_);
  return method.IsUndefined() ? NewIteratorResult(vm, {}, true) : Call(vm, method, iterator);
}

// The first value for which the callback's result is `wanted`, or Empty.
Value FindValue(Vm& vm, const Arguments& args, bool wanted) {
  IteratorRecord iterator = OpenReceiver(vm, args);
  Callback callback(vm, args[0]);
  const Value found = CloseOnThrow(vm, iterator, [&] {
    for (int64_t index = 0;; ++index) {
      const Value value = iterator.Step(vm);
      if (value.IsEmpty() || ToBoolean(callback(value, Value::Integer(index))) == wanted) {
        return value;
      }
    }
  });
  iterator.Close(vm);
  return found;
}

Value Every(Vm& vm, const Arguments& args) {
  return Value::Bool(FindValue(vm, args, false).IsEmpty());
}

Value Some(Vm& vm, const Arguments& args) {
  return Value::Bool(!FindValue(vm, args, true).IsEmpty());
}

Value Find(Vm& vm, const Arguments& args) {
  const Value found = FindValue(vm, args, true);
  return found.IsEmpty() ? Value() : found;
}

Value ForEach(Vm& vm, const Arguments& args) {
  const IteratorRecord iterator = OpenReceiver(vm, args);
  Callback callback(vm, args[0]);
  int64_t index = 0;
  ForEachValue(vm, iterator, [&](Value value) { callback(value, Value::Integer(index++)); });
  return {};
}

Value Reduce(Vm& vm, const Arguments& args) {
  const IteratorRecord iterator = OpenReceiver(vm, args);
  Callback callback(vm, args[0]);
  Value total = args.size() > 1 ? args[1] : Value::Empty();
  int64_t index = 0;
  ForEachValue(vm, iterator, [&](Value value) {
    total = total.IsEmpty() ? value : callback(total, value, Value::Integer(index));
    ++index;
  });
  if (total.IsEmpty()) ThrowTypeError(vm, "Reduce of empty iterator with no initial value");
  return total;
}

Value ToArray(Vm& vm, const Arguments& args) {
  Object* self = RequireObject(vm, args.this_value, "an iterator");
  Array* values = Array::New(vm);
  ForEachValue(vm, IteratorRecord::FromIterator(vm, self),
               [&](Value value) { values->Push(vm, value); });
  return values;
}

Value Self(Vm& /*vm*/, const Arguments& args) {
  return args.this_value;
}

// The standard makes `constructor` and the tag accessors, which act like inherited data.
Value Shadow(Vm& vm, const Arguments& args, PropertyKey key) {
  Object* self = RequireObject(vm, args.this_value, "an iterator");
  if (self == vm.realm()[Intrinsic::kIterator].prototype) {
    ThrowTypeError(vm, "cannot assign to " + DescribeKey(key) + " of Iterator.prototype");
  }
  if (self->GetOwnProperty(vm, key)) {
    self->Set(vm, key, args[0]);
  } else {
    self->Define(vm, key, args[0]);
  }
  return {};
}

Value GetConstructor(Vm& vm, const Arguments& /*args*/) {
  return vm.realm()[Intrinsic::kIterator].constructor;
}

Value SetConstructor(Vm& vm, const Arguments& args) {
  return Shadow(vm, args, vm.names().constructor);
}

Value GetTag(Vm& vm, const Arguments& /*args*/) {
  return String::FromLatin1(vm, "Iterator");
}

Value SetTag(Vm& vm, const Arguments& args) {
  return Shadow(vm, args, vm.symbols().to_string_tag);
}

constexpr Method kMethods[] = {
    {"every", 1, &Every},     {"find", 1, &Find}, {"forEach", 1, &ForEach},
    {"reduce", 1, &Reduce},   {"some", 1, &Some}, {"toArray", 0, &ToArray},
    {"@@iterator", 0, &Self},
};
constexpr Getter kGetters[] = {
    {"constructor", &GetConstructor, &SetConstructor},
    {"@@toStringTag", &GetTag, &SetTag},
};
constexpr Method kStatics[] = {{"from", 1, &From}};
constexpr Method kWrapperMethods[] = {{"next", 0, &WrapperNext}, {"return", 0, &WrapperReturn}};
constexpr Method kAsyncMethods[] = {{"@@asyncIterator", 0, &Self}};

}  // namespace

void InstallIterator(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kIterator,
                     .name = "Iterator",
                     .constructor = &Constructor,
                     .methods = kMethods,
                     .statics = kStatics});
  Object* prototype = realm.prototype(Intrinsic::kIterator);
  prototype->Delete(realm.vm(), realm.vm().names().constructor);
  realm.AddGetters(prototype, kGetters);
  realm.DefineClass({.id = Intrinsic::kIteratorWrapper,
                     .parent = Intrinsic::kIterator,
                     .instance_class = &Wrapper::kClass,
                     .methods = kWrapperMethods});
  realm.DefineClass({.id = Intrinsic::kAsyncIterator, .methods = kAsyncMethods});
}

}  // namespace sandglass
