#include "core/vm/exotic.h"

#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/number_text.h"
#include "core/vm/typed_array.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

bool IsElementOf(const TypedArray* array, PropertyKey key) {
  return key.IsIndex() && key.AsIndex() < array->length;
}

String* WrappedString(Object* object) {
  const auto* wrapper = object->As<PrimitiveObject>();
  if (wrapper == nullptr || !wrapper->primitive.IsString()) return nullptr;
  return wrapper->primitive.AsString();
}

}  // namespace

bool MayBeNumericKey(PropertyKey key) {
  if (!key.IsString()) return key.IsIndex();
  const StringView text = key.AsString()->FlatView();
  if (text.empty() || text.length() > std::tuple_size_v<NumberBuffer>) return false;
  const char16_t first = text[0];
  if (first == 'I') return text == StringView::Latin1("Infinity");
  if (first == 'N') return text == StringView::Latin1("NaN");
  return first == '-' || (first >= '0' && first <= '9');
}

bool IsNumericKey(Vm& vm, PropertyKey key) {
  if (key.IsIndex()) return true;
  if (!MayBeNumericKey(key)) return false;
  const StringView text = key.AsString()->FlatView();
  vm.Charge(1 + text.length());
  NumberBuffer buffer;
  return text == StringView::Latin1("-0") ||
         text == StringView::Latin1(FormatNumber(ParseDecimalPrefix(text).value, buffer));
}

Value GetStringProperty(Vm& vm, String* string, PropertyKey key) {
  if (key == vm.names().length) return Value::Integer(string->length());
  if (!key.IsIndex() || key.AsIndex() >= string->length()) return Value::Empty();
  return String::FromUnit(vm, string->View(vm)[key.AsIndex()]);
}

std::optional<Property> GetExoticProperty(Vm& vm, Object* object, PropertyKey key) {
  if (object->IsArray()) {
    const auto* array = static_cast<Array*>(object);
    if (key == vm.names().length) {
      const Attributes attributes = array->Has(Array::kLengthReadOnly) ? 0 : kWritable;
      return Property{Value::Integer(array->length()), attributes};
    }
    if (!key.IsIndex() || key.AsIndex() >= array->size()) return std::nullopt;
    const Value element = array->data()[key.AsIndex()];
    if (!element.IsEmpty()) return Property{element};
  } else if (const auto* typed = object->As<TypedArray>()) {
    if (IsElementOf(typed, key)) return Property{typed->Load(vm, key.AsIndex())};
  } else if (String* string = WrappedString(object)) {
    const Value value = GetStringProperty(vm, string, key);
    if (!value.IsEmpty()) return Property{value, key.IsIndex() ? kEnumerable : Attributes{0}};
  }
  return std::nullopt;
}

void AppendElementKeys(Vm& vm, Object* object, ValueList& keys) {
  const Array* array = object->IsArray() ? static_cast<Array*>(object) : nullptr;
  uint32_t count = array != nullptr ? array->size() : 0;
  if (const auto* typed = object->As<TypedArray>()) count = typed->length;
  if (const String* string = WrappedString(object)) count = string->length();
  for (uint32_t index = 0; index < count; ++index) {
    vm.Charge(1);
    if (array == nullptr || !array->data()[index].IsEmpty()) {
      keys.Push(PropertyKey::Index(index).raw());
    }
  }
}

void SetTypedArrayElement(Vm& vm, Object* object, PropertyKey key, Value value) {
  const auto* array = static_cast<TypedArray*>(object);
  const Value converted = ToElementValue(vm, array->type, value);
  if (IsElementOf(array, key)) array->Store(key.AsIndex(), converted);
}

bool DefineTypedArrayElement(Vm& vm, Object* object, PropertyKey key,
                             const PropertyDescriptor& descriptor) {
  if (!IsElementOf(static_cast<TypedArray*>(object), key) || descriptor.IsAccessor()) return false;
  if (descriptor.configurable == false || descriptor.enumerable == false ||
      descriptor.writable == false) {
    return false;
  }
  if (!descriptor.value.IsEmpty()) SetTypedArrayElement(vm, object, key, descriptor.value);
  return true;
}

bool DefineArrayLength(Vm& vm, Array* array, const PropertyDescriptor& descriptor) {
  std::optional<uint32_t> length;
  if (!descriptor.value.IsEmpty()) {
    length = ToUint32(vm, descriptor.value);
    if (*length != ToNumber(vm, descriptor.value)) ThrowRangeError(vm, "Invalid array length");
  }
  if (descriptor.IsAccessor() || descriptor.configurable == true || descriptor.enumerable == true) {
    return false;
  }
  if (array->Has(Array::kLengthReadOnly)) {
    return descriptor.writable != true && length.value_or(array->length()) == array->length();
  }
  const bool resized = !length || array->TrySetLength(vm, *length);
  if (descriptor.writable == false) {
    array->MakeSparse(vm);
    array->flags |= Array::kLengthReadOnly;
  }
  return resized;
}

Object* PrototypeOfPrimitive(const Vm& vm, Value primitive) {
  Intrinsic id = Intrinsic::kBoolean;
  if (primitive.IsString()) id = Intrinsic::kString;
  if (primitive.IsNumber()) id = Intrinsic::kNumber;
  if (primitive.IsBigInt()) id = Intrinsic::kBigInt;
  if (primitive.IsSymbol()) id = Intrinsic::kSymbol;
  return vm.realm()[id].prototype;
}

}  // namespace sandglass
