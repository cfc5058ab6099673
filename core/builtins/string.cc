// The String constructor, the string iterator, and the methods that take no pattern.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/builtins/array_like.h"
#include "core/builtins/installers.h"
#include "core/builtins/string_case.h"
#include "core/builtins/string_methods.h"
#include "core/builtins/symbol.h"
#include "core/builtins/text_units.h"
#include "core/vm/number_text.h"
#include "core/vm/string_builder.h"
#include "core/vm/string_internals.h"

namespace sandglass {
namespace {

constexpr size_t kBytesCopiedAtOnce = 1 << 16;

enum Side { kStart = 1, kEnd = 2 };

Value Constructor(Vm& vm, const Arguments& args) {
  if (args[0].IsSymbol() && args.new_target.IsUndefined()) {
    return SymbolText(vm, args[0].AsSymbol());
  }
  String* text = args.size() == 0 ? vm.empty_string() : ToString(vm, args[0]);
  return WrapIfConstructing(vm, args, Intrinsic::kString, text);
}

Value FromCharCode(Vm& vm, const Arguments& args) {
  if (args.size() == 1) return String::FromUnit(vm, ToUint32(vm, args[0]));
  StringBuilder text(vm);
  vm.Charge(args.size() / 2);
  for (const Value code : args.From(0)) text.AppendUnit(ToUint32(vm, code));
  return text.Finish();
}

char32_t ToCodePoint(Vm& vm, Value value) {
  const double code = ToNumber(vm, value);
  if (!(code >= 0 && code <= 0x10FFFF) || code != std::trunc(code)) {
    ThrowRangeError(vm, "Invalid code point " + Describe(vm, value));
  }
  return static_cast<char32_t>(code);
}

Value FromCodePoint(Vm& vm, const Arguments& args) {
  if (args.size() == 1) return String::FromCodePoint(vm, ToCodePoint(vm, args[0]));
  StringBuilder text(vm);
  vm.Charge(args.size());
  for (const Value code : args.From(0)) text.AppendCodePoint(ToCodePoint(vm, code));
  return text.Finish();
}

Value Raw(Vm& vm, const Arguments& args) {
  const ArrayLike literals(vm, ToObject(vm, args[0])->Get(vm, vm.names().raw));
  StringBuilder text(vm);
  for (uint64_t i = 0; i < literals.length(); ++i) {
    vm.Charge(2);
    if (i > 0 && i < args.size()) text.Append(ToString(vm, args[i]));
    text.Append(ToString(vm, literals.Get(i)));
  }
  return text.Finish();
}

Value ValueOf(Vm& vm, const Arguments& args) {
  return ThisPrimitive(vm, args.this_value, &Value::IsString, "String");
}

// Converted to a position, which need not be within the string.
int64_t ToPosition(Vm& vm, Value value) {
  if (value.IsInt()) return value.AsInt();
  return static_cast<int64_t>(
      std::clamp<double>(ToIntegerOrInfinity(vm, value), INT32_MIN, INT32_MAX));
}

bool Holds(const String* text, int64_t position) {
  return static_cast<uint64_t>(position) < text->length();
}

Value At(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  int64_t position = ToPosition(vm, args[0]);
  if (position < 0) position += text->length();
  return Holds(text, position) ? Value(String::FromUnit(vm, text->View(vm)[position])) : Value();
}

Value CharAt(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const int64_t position = ToPosition(vm, args[0]);
  return Holds(text, position) ? String::FromUnit(vm, text->View(vm)[position]) : vm.empty_string();
}

Value CharCodeAt(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const int64_t position = ToPosition(vm, args[0]);
  return Holds(text, position) ? Value::Int(text->View(vm)[position]) : Value::NaN();
}

Value CodePointAt(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const int64_t position = ToPosition(vm, args[0]);
  return Holds(text, position) ? Value::Integer(text->View(vm).CodePointAt(position)) : Value();
}

Value Concat(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  for (const Value more : args.From(0)) {
    vm.Charge(1);
    text = String::Concat(vm, text, ToString(vm, more));
  }
  return text;
}

Value Slice(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const uint64_t begin = ToRelativeIndex(vm, args[0], text->length(), 0);
  const uint64_t end = ToRelativeIndex(vm, args[1], text->length(), text->length());
  return text->Slice(vm, begin, std::max(begin, end));
}

Value Substring(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const size_t first = ToClampedPosition(vm, args[0], text->length(), 0);
  const size_t second = ToClampedPosition(vm, args[1], text->length(), text->length());
  return text->Slice(vm, std::min(first, second), std::max(first, second));
}

Value Substr(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const uint64_t begin = ToRelativeIndex(vm, args[0], text->length(), 0);
  const size_t rest = text->length() - begin;
  return text->Slice(vm, begin, begin + ToClampedPosition(vm, args[1], rest, rest));
}

template <int kSides>
Value Trim(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const StringView units = text->View(vm);
  const auto is_kept = [](char16_t unit) {
    return unit != ' ' && ((unit > ' ' && unit < 0x80) || !IsWhiteSpace(unit));
  };
  const size_t begin = kSides & kStart ? FindUnitIf(vm, units, 0, is_kept) : 0;
  size_t end = units.length();
  while ((kSides & kEnd) && end > begin && !is_kept(units[end - 1])) {
    if (--end % 16 == 0) vm.ChargeElements(16);
  }
  return text->Slice(vm, begin, end);
}

// Fills `out` with copies of `pattern`, of which the last may be partial.
template <typename Unit>
void FillWithCopies(Vm& vm, std::span<Unit> out, StringView pattern) {
  const size_t period = std::min<size_t>(pattern.length(), out.size());
  if (period == 1 && out.size() <= kBytesCopiedAtOnce) {
    return std::fill(out.begin(), out.end(), static_cast<Unit>(pattern[0]));
  }
  CopyMetered(vm, pattern.Slice(0, period), out.data());
  for (size_t filled = period; filled < out.size();) {
    const size_t phase = filled % period;
    const size_t count = std::min({filled - phase, out.size() - filled, kBytesCopiedAtOnce});
    vm.ChargeBytes(count * sizeof(Unit));
    std::memcpy(&out[filled], &out[phase], count * sizeof(Unit));
    filled += count;
  }
}

// A string of `length` units: `text`, with copies of `filler` on one side.
String* Surround(Vm& vm, double length, StringView text, Side filled, StringView filler) {
  if (length > String::kMaxLength) ThrowStringTooLong(vm);
  String* result = String::Allocate(vm, static_cast<size_t>(length), text.wide() || filler.wide());
  const size_t gap = result->length() - text.length();
  const auto fill = [&](auto* units) {
    CopyMetered(vm, text, units + (filled == kStart ? gap : 0));
    FillWithCopies(vm, std::span(units + (filled == kStart ? 0 : text.length()), gap), filler);
  };
  if (result->wide()) {
    fill(result->mutable_units<char16_t>());
  } else {
    fill(result->mutable_units<uint8_t>());
  }
  return result;
}

template <Side kSide>
Value Pad(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const uint64_t length = ToLength(vm, args[0]);
  if (length <= text->length()) return text;
  const StringView filler =
      args[1].IsUndefined() ? StringView::Latin1(" ") : ToString(vm, args[1])->View(vm);
  if (filler.empty()) return text;
  return Surround(vm, static_cast<double>(length), text->View(vm), kSide, filler);
}

Value Repeat(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const double count = ToIntegerOrInfinity(vm, args[0]);
  if (count < 0 || std::isinf(count)) {
    ThrowRangeError(vm, "Invalid count value: " + Describe(vm, args[0]));
  }
  if (count == 0 || text->length() == 0) return vm.empty_string();
  return count == 1 ? text : Surround(vm, count * text->length(), {}, kEnd, text->View(vm));
}

template <String* (*Map)(Vm&, String*)>
Value Mapped(Vm& vm, const Arguments& args) {
  return Map(vm, ThisString(vm, args));
}

Value IsWellFormed(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  return Value::Bool(ToWellFormed(vm, text) == text);
}

class StringIterator : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const { tracer.Visit(text); }

  String* text;
  uint32_t position;
};

const ObjectClass StringIterator::kClass = ObjectClass::Of<StringIterator>("String Iterator");

Value Iterate(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  auto* iterator = NewInstance<StringIterator>(vm, Intrinsic::kStringIterator);
  iterator->text = text;
  return iterator;
}

Value Step(Vm& vm, Value receiver) {
  auto* iterator = ThisAs<StringIterator>(vm, receiver);
  const StringView units = iterator->text->View(vm);
  if (iterator->position == units.length()) return Value::Empty();
  if (!units.wide()) return vm.realm().unit_strings[units[iterator->position++]];
  String* next = String::FromCodePoint(vm, units.CodePointAt(iterator->position));
  iterator->position += next->length();
  return next;
}

constexpr Method kStatics[] = {
    {"fromCharCode", 1, &FromCharCode}, {"fromCodePoint", 1, &FromCodePoint}, {"raw", 1, &Raw}};

constexpr Method kMethods[] = {
    {"at", 1, &At},
    {"charAt", 1, &CharAt},
    {"charCodeAt", 1, &CharCodeAt},
    {"codePointAt", 1, &CodePointAt},
    {"concat", 1, &Concat},
    {"isWellFormed", 0, &IsWellFormed},
    {"padEnd", 1, &Pad<kEnd>},
    {"padStart", 1, &Pad<kStart>},
    {"repeat", 1, &Repeat},
    {"slice", 2, &Slice},
    {"substr", 2, &Substr},
    {"substring", 2, &Substring},
    {"toLowerCase", 0, &Mapped<ToLowerCase>},
    {"toString", 0, &ValueOf},
    {"toUpperCase", 0, &Mapped<ToUpperCase>},
    {"toWellFormed", 0, &Mapped<ToWellFormed>},
    {"trim", 0, &Trim<kStart | kEnd>},
    {"trimEnd", 0, &Trim<kEnd>},
    {"trimStart", 0, &Trim<kStart>},
    {"valueOf", 0, &ValueOf},
    {"@@iterator", 0, &Iterate},
};

constexpr Method kIteratorMethods[] = {NextMethod<&Step>()};

}  // namespace

void InstallString(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kString,
                     .name = "String",
                     .constructor = &Constructor,
                     .length = 1,
                     .methods = kMethods,
                     .statics = kStatics});
  realm.AddAlias(realm.prototype(Intrinsic::kString), "trimLeft", "trimStart");
  realm.AddAlias(realm.prototype(Intrinsic::kString), "trimRight", "trimEnd");
  realm.DefineClass({.id = Intrinsic::kStringIterator,
                     .name = "String Iterator",
                     .parent = Intrinsic::kIterator,
                     .instance_class = &StringIterator::kClass,
                     .tagged = true,
                     .methods = kIteratorMethods});
}

}  // namespace sandglass
