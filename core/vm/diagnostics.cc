#include "core/vm/diagnostics.h"

#include <algorithm>

#include "core/vm/array.h"
#include "core/vm/bigint.h"
#include "core/vm/bytecode.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/frame.h"
#include "core/vm/iteration.h"
#include "core/vm/number_text.h"
#include "core/vm/prototype_chain.h"

namespace sandglass {
namespace {

constexpr size_t kMaxQuotedLength = 100;

std::string Shortened(StringView text) {
  if (text.length() <= kMaxQuotedLength) return text.ToUtf8();
  return text.Slice(0, kMaxQuotedLength).ToUtf8() + "...";
}

std::string WithHint(Vm& vm, const std::string& message, Value base, std::string_view name) {
  const std::string hint = vm.host().Hint(base, name);
  return hint.empty() ? message : message + ". " + hint;
}

std::string DescribeObject(Vm& vm, Object* object) {
  if (object->IsCallable()) return "the function " + NameOfFunction(vm, object);
  if (object->IsArray()) return "an array";
  const std::string name(object->object_class().name);
  if (name == "Object") return "an object";
  return (name.find_first_of("AEIO") == 0 ? "an " : "a ") + name;
}

std::optional<Property> FindInherited(Vm& vm, Object* first, PropertyKey key) {
  for (PrototypeChain chain(vm, first); Object* const object = chain.current(); chain.Advance()) {
    if (std::optional<Property> property = object->GetOwnProperty(vm, key)) return property;
  }
  return std::nullopt;
}

}  // namespace

std::string KeyText(PropertyKey key) {
  if (key.IsIndex()) return std::to_string(key.AsIndex());
  if (key.IsString()) return Shortened(key.AsString()->FlatView());
  const String* description = key.AsSymbol()->description;
  const std::string text = description != nullptr ? Shortened(description->FlatView()) : "";
  return key.IsPrivate() ? text : "Symbol(" + text + ")";
}

std::string NameOfFunction(Vm& vm, Object* function) {
  const std::optional<Property> name = function->GetOwnProperty(vm, vm.names().name);
  if (!name || !name->value.IsString() || name->value.AsString()->length() == 0) return "anonymous";
  return Shortened(name->value.AsString()->View(vm));
}

std::string DescribeKey(PropertyKey key) {
  return key.IsString() ? "'" + KeyText(key) + "'" : KeyText(key);
}

std::string Describe(Vm& vm, Value value) {
  if (value.IsObject()) return DescribeObject(vm, value.AsObject());
  if (value.IsString()) return '"' + Shortened(value.AsString()->View(vm)) + '"';
  if (value.IsSymbol()) return KeyText(value.AsSymbol());
  if (value.IsBigInt()) {
    const BigInt* bigint = value.AsBigInt();
    return bigint->limbs().size() > 4 ? "a bigint" : bigint->ToString(vm)->ToUtf8(vm) + "n";
  }
  if (value.IsNumber()) {
    NumberBuffer buffer;
    return std::string(FormatNumber(value.AsNumber(), buffer));
  }
  if (value.IsBool()) return value.AsBool() ? "true" : "false";
  return value.IsNull() ? "null" : "undefined";
}

std::string QuoteCurrentExpression(Vm& vm, Value value) {
  const Frame* frame = vm.frame();
  if (frame == nullptr || frame->callee == nullptr) return Describe(vm, value);
  const FunctionCode& code = *frame->callee->code;
  const SourceRange range = code.PositionAt(frame->pc);
  const std::string_view source = code.module->source();
  if (range.end <= range.begin || range.end > source.size()) return Describe(vm, value);
  const std::string_view text = source.substr(range.begin, range.end - range.begin);
  if (text.size() <= kMaxQuotedLength && text.find_first_of("\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  // Of a long chain of calls, the last name says the most.
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kMaxQuotedLength));
  const size_t dot = tail.rfind('.');
  if (dot == std::string_view::npos) return Describe(vm, value);
  return "(intermediate value)" + std::string(tail.substr(dot));
}

PropertyKey KeyForMessage(Vm& vm, Value key) {
  return key.IsObject() ? vm.Key("[object]") : ToPropertyKey(vm, key);
}

Value NewCannotReadError(Vm& vm, Value base, PropertyKey key) {
  return ErrorObject::New(
      vm, Intrinsic::kTypeError,
      "Cannot read properties of " + Describe(vm, base) + " (reading '" + KeyText(key) + "')");
}

void ThrowCannotAssign(Vm& vm, Value base, PropertyKey key) {
  const std::string name = KeyText(key);
  const std::string owner = Describe(vm, base);
  if (base.IsNullish()) {
    ThrowTypeError(vm, "Cannot set properties of " + owner + " (setting '" + name + "')");
  }
  if (!base.IsObject()) ThrowTypeError(vm, "Cannot create property '" + name + "' on " + owner);
  const std::optional<Property> property = FindInherited(vm, base.AsObject(), key);
  if (!property) ThrowTypeError(vm, "Cannot add property " + name + ", object is not extensible");
  if (property->Has(kAccessor)) {
    ThrowTypeError(vm, "Cannot set property " + name + " of " + owner + " which has only a getter");
  }
  ThrowTypeError(vm, "Cannot assign to read only property '" + name + "' of " + owner);
}

Value NewNotCallableError(Vm& vm, Value function, Value this_value) {
  const std::string text = QuoteCurrentExpression(vm, function);
  const std::string name = text.substr(text.rfind('.') + 1);
  return ErrorObject::New(vm, Intrinsic::kTypeError,
                          WithHint(vm, text + " is not a function", this_value, name));
}

void ThrowNotIterable(Vm& vm, Value value, Blame blame) {
  const std::string culprit =
      blame == Blame::kValue ? Describe(vm, value) : QuoteCurrentExpression(vm, value);
  ThrowTypeError(vm, WithHint(vm, culprit + " is not iterable", value, ""));
}

void ThrowNotDefined(Vm& vm, PropertyKey name) {
  const std::string text = KeyText(name);
  ThrowReferenceError(vm, WithHint(vm, text + " is not defined", Value::Empty(), text));
}

void ThrowUninitialized(Vm& vm, Value name) {
  const std::string text = Shortened(name.AsString()->FlatView());
  if (text == "this")
    ThrowReferenceError(vm, "Must call super constructor before accessing 'this'");
  ThrowReferenceError(vm, "Cannot access '" + text + "' before initialization");
}

void ThrowAssignedToConstant(Vm& vm) {
  ThrowTypeError(vm, "Assignment to constant variable.");
}

void ThrowInitializedTwice(Vm& vm, PropertyKey private_name) {
  ThrowTypeError(vm, "Cannot initialize " + KeyText(private_name) + " twice on the same object");
}

void ThrowStackOverflow(Vm& vm) {
  ThrowRangeError(vm, "Maximum call stack size exceeded");
}

}  // namespace sandglass
