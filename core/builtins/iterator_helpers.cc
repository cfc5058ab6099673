// The lazy methods of Iterator.prototype.

#include <cmath>
#include <utility>

#include "core/builtins/installers.h"
#include "core/builtins/iterator_protocol.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

class Helper : public Object {
 public:
  static const ObjectClass kClass;
  enum class State : uint8_t { kIdle, kRunning, kFinished };
  // Gives the next value, or Empty at the end. If it throws, the source is closed.
  using Advance = Value (*)(Vm& vm, Helper& self);

  Value CallFunction(Vm& vm, Value value) {
    return Call(vm, function, {}, {value, Value::Integer(calls++)});
  }

  void Trace(Tracer& tracer) const {
    tracer.VisitAll({{source.iterator, source.next, inner.iterator, inner.next, function}});
  }

  Advance advance;
  IteratorRecord source;
  IteratorRecord inner;  // What flatMap is going through.
  Value function;
  int64_t calls;
  double remaining;  // To take or to drop.
  State state;
  bool started;
};

const ObjectClass Helper::kClass = ObjectClass::Of<Helper>("Iterator Helper");

Value AdvanceMap(Vm& vm, Helper& self) {
  const Value value = self.source.Step(vm);
  return value.IsEmpty() ? value : self.CallFunction(vm, value);
}

Value AdvanceFilter(Vm& vm, Helper& self) {
  while (true) {
    const Value value = self.source.Step(vm);
    if (value.IsEmpty() || ToBoolean(self.CallFunction(vm, value))) return value;
  }
}

Value AdvanceFlatMap(Vm& vm, Helper& self) {
  while (true) {
    const Value value = self.inner.Step(vm);
    if (!value.IsEmpty()) return value;
    const Value mapped = AdvanceMap(vm, self);
    if (mapped.IsEmpty()) return mapped;
    self.inner = OpenIterableOrIterator(vm, RequireObject(vm, mapped, "what flatMap flattens"));
  }
}

Value AdvanceTake(Vm& vm, Helper& self) {
  if (self.remaining-- > 0) return self.source.Step(vm);
  self.source.Close(vm);
  return Value::Empty();
}

// Passes over a value without reading it, where a getter could tell.
void Skip(Vm& vm, IteratorRecord& iterator) {
  const auto* native = DynamicCast<NativeFunction>(iterator.next);
  if (native != nullptr && native->step != nullptr) {
    iterator.Step(vm);
    return;
  }
  vm.Charge(1);
  const Value next = std::exchange(iterator.next, Value::Empty());
  Object* result = RequireObject(vm, Call(vm, next, iterator.iterator), "an iterator's result");
  if (!ToBoolean(result->Get(vm, vm.names().done))) iterator.next = next;
}

Value AdvanceDrop(Vm& vm, Helper& self) {
  for (; self.remaining > 0 && !self.source.done(); --self.remaining) Skip(vm, self.source);
  return self.source.Step(vm);
}

Helper* NewHelper(Vm& vm, Helper::Advance advance, IteratorRecord source) {
  auto* helper = NewInstance<Helper>(vm, Intrinsic::kIteratorHelper);
  helper->advance = advance;
  helper->source = source;
  helper->inner = {.next = Value::Empty()};
  return helper;
}

template <Helper::Advance kAdvance>
Value WithFunction(Vm& vm, const Arguments& args) {
  Helper* helper = NewHelper(vm, kAdvance, OpenReceiver(vm, args));
  helper->function = args[0];
  return helper;
}

template <Helper::Advance kAdvance>
Value WithLimit(Vm& vm, const Arguments& args) {
  double limit = 0;
  const IteratorRecord source = OpenReceiver(vm, args, [&] {
    limit = std::trunc(ToNumber(vm, args[0]));
    if (!(limit >= 0)) ThrowRangeError(vm, Describe(vm, args[0]) + " is not a count");
    return Value();
  });
  Helper* helper = NewHelper(vm, kAdvance, source);
  helper->remaining = limit;
  return helper;
}

// Runs `body(helper)`, which gives a value, or Empty to finish the helper.
template <typename Body>
Value Enter(Vm& vm, Value receiver, Body body) {
  auto* self = ThisAs<Helper>(vm, receiver);
  if (self->state == Helper::State::kRunning) ThrowTypeError(vm, "the iterator is already running");
  if (self->state == Helper::State::kFinished) return Value::Empty();
  const RecursionGuard guard(vm);
  self->state = Helper::State::kRunning;
  const Completion completion = Attempt(vm, [&] { return body(*self); });
  if (completion.threw) self->source.CloseQuietly(vm);
  const bool finished = completion.threw || completion.value.IsEmpty();
  self->state = finished ? Helper::State::kFinished : Helper::State::kIdle;
  if (completion.threw) Throw(vm, completion.value);
  return completion.value;
}

Value Step(Vm& vm, Value receiver) {
  return Enter(vm, receiver, [&](Helper& self) {
    self.started = true;
    return self.advance(vm, self);
  });
}

Value Return(Vm& vm, const Arguments& args) {
  Enter(vm, args.this_value, [&](Helper& self) {
    // As with a generator, one that has not started runs nothing, and so may be called meanwhile.
    if (!self.started) self.state = Helper::State::kFinished;
    self.inner.Close(vm);
    self.source.Close(vm);
    return Value::Empty();
  });
  return NewIteratorResult(vm, {}, true);
}

constexpr Method kIteratorMethods[] = {
    {"drop", 1, &WithLimit<AdvanceDrop>},          {"filter", 1, &WithFunction<AdvanceFilter>},
    {"flatMap", 1, &WithFunction<AdvanceFlatMap>}, {"map", 1, &WithFunction<AdvanceMap>},
    {"take", 1, &WithLimit<AdvanceTake>},
};
constexpr Method kHelperMethods[] = {NextMethod<&Step>(), {"return", 0, &Return}};

}  // namespace

void InstallIteratorHelpers(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kIterator), kIteratorMethods);
  realm.DefineClass({.id = Intrinsic::kIteratorHelper,
                     .name = "Iterator Helper",
                     .parent = Intrinsic::kIterator,
                     .instance_class = &Helper::kClass,
                     .tagged = true,
                     .methods = kHelperMethods});
}

}  // namespace sandglass
