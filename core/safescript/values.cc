#include "core/safescript/values.h"

#include <cmath>

#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/operators.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass::safescript {
namespace {

bool AppendElements(Vm& vm, const Array& array, StringBuilder& text) {
  const RecursionGuard guard(vm);
  vm.Charge(1 + array.size());
  for (uint32_t i = 0; i < array.size(); ++i) {
    if (i > 0) text.AppendUnit(',');
    const Value element = Bare(array.data()[i]);
    if (const Array* inner = AsArray(element)) {
      if (!AppendElements(vm, *inner, text)) return false;
    } else if (element.IsObject()) {
      return false;
    } else if (!element.IsNullish()) {
      text.Append(ToString(vm, element));
    }
  }
  return true;
}

}  // namespace

bool IsTrue(Value value) {
  return ToBoolean(Bare(value));
}

bool AreEqual(Vm& vm, Value left, Value right) {
  left = Bare(left);
  right = Bare(right);
  if (left.IsNumber() && right.IsBigInt()) std::swap(left, right);
  if (!left.IsBigInt() || !right.IsNumber()) return StrictEquals(vm, left, right);
  return !std::isnan(right.AsNumber()) && left.AsBigInt()->Compare(vm, right.AsNumber()) == 0;
}

Value FieldOf(Vm& vm, Object* record, std::string_view name) {
  const std::optional<Property> field = record->GetOwnProperty(vm, vm.Key(name));
  return field ? field->value : Value();
}

String* Join(Vm& vm, String* left, String* right) {
  if (size_t{left->length()} + right->length() > vm.heap().limit_bytes()) {
    throw Abort{ErrorCode::kMemory, "The program made a string longer than its memory quota of " +
                                        std::to_string(vm.heap().limit_bytes()) + " bytes"};
  }
  return String::Concat(vm, left, right);
}

String* TextOf(Vm& vm, Value value) {
  value = Bare(value);
  if (!value.IsObject()) return value.IsNullish() ? nullptr : ToString(vm, value);
  const Array* array = AsArray(value);
  StringBuilder text(vm);
  return array != nullptr && AppendElements(vm, *array, text) ? text.Finish() : nullptr;
}

void ForEachText(Vm& vm, Object* record, std::string_view what,
                 const std::function<void(PropertyKey, String*)>& visit) {
  ValueList keys(vm);
  record->OwnKeys(vm, keys);
  for (const Value raw : keys) {
    vm.Charge(8);
    const PropertyKey key = PropertyKey::FromRaw(raw);
    const Value value = Bare(record->Get(vm, key));
    if (value.IsNullish()) continue;
    String* text = TextOf(vm, value);
    if (text == nullptr) FailKind(vm, what, "a string", value);
    visit(key, text);
  }
}

std::string KindOf(Value value) {
  if (value.IsString()) return "a string";
  if (IsNumeric(value)) return "a number";
  if (value.IsBool()) return "a boolean";
  if (value.IsObject()) return value.AsObject()->IsArray() ? "an array" : "a record";
  return value.IsNull() ? "null" : "missing";
}

void Fail(Vm& vm, std::string_view message) {
  ThrowTypeError(vm, message);
}

void FailKind(Vm& vm, std::string_view what, std::string_view expected, Value found) {
  Fail(vm,
       std::string(what) + " must be " + std::string(expected) + ", but it is " + KindOf(found));
}

}  // namespace sandglass::safescript
