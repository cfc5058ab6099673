// What instructions do when their fast paths do not apply.

#include "core/vm/conversions.h"
#include "core/vm/diagnostics.h"
#include "core/vm/interpreter.h"
#include "core/vm/number_text.h"
#include "core/vm/object_storage.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

// A cache that adds a property works only on an object with room for it.
void MakeRoomFor(Vm& vm, Object* object, const InlineCache& site) {
  const bool adds = site.target != nullptr && site.target->kind == CellKind::kShape;
  if (adds && site.slot >= object->extent) ObjectStorage::GrowSlots(vm, object);
}

}  // namespace

// Reading from nothing is the error that scripts most often catch, so it skips C++'s unwinding.
Frame* Interpreter::GetUncached(Vm& vm, Frame* frame, Value base, PropertyKey key, Value* result) {
  if (base.IsNullish()) return Unwind(vm, NewCannotReadError(vm, base, key));
  *result = GetProperty(vm, base, key);
  return frame;
}

Frame* Interpreter::ReadElementOfNothing(Vm& vm, Value base, Value key) {
  return Unwind(vm, NewCannotReadError(vm, base, KeyForMessage(vm, key)));
}

bool Interpreter::SetFieldSlowly(Vm& vm, Value base, PropertyKey key, Value value,
                                 InlineCache& site) {
  if (base.IsObject() && InlineCaches::FillForSet(vm, base.AsObject(), key, site)) {
    MakeRoomFor(vm, base.AsObject(), site);
    return true;
  }
  SetProperty(vm, base, key, value);
  return false;
}

bool Interpreter::DefineFieldSlowly(Vm& vm, Object* object, PropertyKey key, Value value,
                                    InlineCache& site) {
  if (InlineCaches::FillForDefine(vm, object, key, site)) {
    MakeRoomFor(vm, object, site);
    return true;
  }
  object->Define(vm, key, value);
  return false;
}

Frame* Interpreter::CallGetter(Vm& vm, Frame* frame, Value accessor, Value base, Value* result) {
  const Value getter = accessor.AsPointer<Accessor>()->getter;
  if (!getter.IsUndefined()) return Call(vm, frame, getter, base, std::span<const Value>(), result);
  *result = Value();
  return frame;
}

Frame* Interpreter::CallSetter(Vm& vm, Frame* frame, Value accessor, Value base, PropertyKey key,
                               Value value) {
  const Value setter = accessor.AsPointer<Accessor>()->setter;
  if (setter.IsUndefined()) ThrowCannotAssign(vm, base, key);
  return Call(vm, frame, setter, base, std::span<const Value>(&value, 1), &vm.discarded_);
}

// Short parts are copied together. A long one is joined as `+` would join it, so that
// `${text}more` in a loop does not copy the text each time.
Value Interpreter::Concatenate(Vm& vm, RegisterList parts) {
  constexpr uint32_t kLongPart = 256;
  String* joined = vm.empty_string();
  StringBuilder pending(vm);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].IsInt()) {
      NumberBuffer buffer;
      pending.AppendLatin1(FormatNumber(parts[i].AsInt(), buffer));
      continue;
    }
    String* const part = ToString(vm, parts[i]);
    if (part->length() < kLongPart) {
      pending.Append(part);
      continue;
    }
    joined = String::Concat(vm, joined, String::New(vm, pending.view()));
    joined = String::Concat(vm, joined, part);
    pending.Truncate(0);
  }
  vm.Charge(parts.size() / 2);
  return String::Concat(vm, joined, pending.Finish());
}

}  // namespace sandglass
