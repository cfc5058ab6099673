// The methods of String.prototype that look for a string or a regular expression.

#include <cmath>

#include "core/builtins/installers.h"
#include "core/builtins/regexp_methods.h"
#include "core/builtins/string_methods.h"
#include "core/builtins/string_replace.h"
#include "core/builtins/string_search.h"
#include "core/vm/long_strings.h"

namespace sandglass {
namespace {

Value PositionOrMinusOne(size_t position) {
  return Value::Int(position == kNotInString ? -1 : static_cast<int32_t>(position));
}

StringView ToNeedle(Vm& vm, Value value) {
  if (value.IsObject() && IsRegExp(vm, value)) {
    ThrowTypeError(vm,
                   "includes, startsWith and endsWith take a string, not a regular expression: use "
                   "regexp.test(string)");
  }
  return ToString(vm, value)->View(vm);
}

Value IndexOf(Vm& vm, const Arguments& args) {
  const StringView text = ThisString(vm, args)->View(vm);
  const StringView needle = ToString(vm, args[0])->View(vm);
  const size_t start = ToClampedPosition(vm, args[1], text.length(), 0);
  return PositionOrMinusOne(FindString(vm, text, needle, start));
}

Value LastIndexOf(Vm& vm, const Arguments& args) {
  const StringView text = ThisString(vm, args)->View(vm);
  const StringView needle = ToString(vm, args[0])->View(vm);
  const double number = ToNumber(vm, args[1]);
  const Value position = std::isnan(number) ? Value() : Value::Number(number);
  const size_t start = ToClampedPosition(vm, position, text.length(), text.length());
  return PositionOrMinusOne(FindLastString(vm, text, needle, start));
}

Value Includes(Vm& vm, const Arguments& args) {
  const StringView text = ThisString(vm, args)->View(vm);
  const StringView needle = ToNeedle(vm, args[0]);
  const size_t start = ToClampedPosition(vm, args[1], text.length(), 0);
  return Value::Bool(FindString(vm, text, needle, start) != kNotInString);
}

bool HasAt(Vm& vm, StringView text, StringView needle, size_t position) {
  vm.ChargeElements(needle.length());
  return EqualInPieces(vm, text.Slice(position, position + needle.length()), needle);
}

Value StartsWith(Vm& vm, const Arguments& args) {
  const StringView text = ThisString(vm, args)->View(vm);
  const StringView needle = ToNeedle(vm, args[0]);
  const size_t start = ToClampedPosition(vm, args[1], text.length(), 0);
  return Value::Bool(needle.length() <= text.length() - start && HasAt(vm, text, needle, start));
}

Value EndsWith(Vm& vm, const Arguments& args) {
  const StringView text = ThisString(vm, args)->View(vm);
  const StringView needle = ToNeedle(vm, args[0]);
  const size_t end = ToClampedPosition(vm, args[1], text.length(), text.length());
  return Value::Bool(needle.length() <= end && HasAt(vm, text, needle, end - needle.length()));
}

// A method by which a pattern does the work of a String method.
struct Protocol {
  PropertyKey Symbols::*symbol;
  Native of_regexp;
  size_t argument_count;
};

constexpr Protocol kMatch = {&Symbols::match, &RegExpMatch, 1};
constexpr Protocol kMatchAll = {&Symbols::match_all, &RegExpMatchAll, 1};
constexpr Protocol kReplace = {&Symbols::replace, &RegExpReplace, 2};
constexpr Protocol kSearch = {&Symbols::search, &RegExpSearch, 1};
constexpr Protocol kSplit = {&Symbols::split, &RegExpSplit, 2};

// The result of the first argument's own method, or Empty if it has none.
Value Delegate(Vm& vm, const Arguments& args, const Protocol& protocol) {
  RequireStringReceiver(vm, args);
  const Value pattern = args[0];
  if (!pattern.IsObject()) return Value::Empty();
  const Value arguments[] = {args.this_value, args[1]};
  if (AsUnmodifiedRegExp(vm, pattern) != nullptr) {
    return protocol.of_regexp(vm, {pattern, arguments, protocol.argument_count});
  }
  const Value method = GetMethod(vm, pattern, vm.symbols().*protocol.symbol);
  if (method.IsUndefined()) return Value::Empty();
  return Call(vm, method, pattern, std::span(arguments, protocol.argument_count));
}

void RequireGlobalIfRegExp(Vm& vm, const Arguments& args) {
  RequireStringReceiver(vm, args);
  const Value pattern = args[0];
  if (const RegExpObject* regexp = AsUnmodifiedRegExp(vm, pattern)) {
    if (regexp->program->flags & regexp::kGlobal) return;
  } else if (!IsRegExp(vm, pattern) || (ReadFlags(vm, pattern.AsObject()) & regexp::kGlobal)) {
    return;
  }
  ThrowTypeError(vm, "matchAll and replaceAll need a global RegExp: add the flag g");
}

// For the methods that read any other pattern as the source of a regular expression.
template <const Protocol& kProtocol, regexp::Flags kFlags = 0>
Value ApplyRegExp(Vm& vm, const Arguments& args) {
  if (kFlags & regexp::kGlobal) RequireGlobalIfRegExp(vm, args);
  if (const Value result = Delegate(vm, args, kProtocol); !result.IsEmpty()) return result;
  const Value text = ToString(vm, args.this_value);
  String* source = args[0].IsUndefined() ? vm.empty_string() : ToString(vm, args[0]);
  return kProtocol.of_regexp(vm, {RegExpObject::New(vm, source, kFlags), &text, 1});
}

template <Occurrences kOccurrences>
Value Replace(Vm& vm, const Arguments& args) {
  if (kOccurrences == Occurrences::kAll && args[0].IsObject()) RequireGlobalIfRegExp(vm, args);
  if (const Value result = Delegate(vm, args, kReplace); !result.IsEmpty()) return result;
  String* text = ToString(vm, args.this_value);
  return ReplaceString(vm, text, ToString(vm, args[0]), args[1], kOccurrences);
}

Value Split(Vm& vm, const Arguments& args) {
  if (const Value result = Delegate(vm, args, kSplit); !result.IsEmpty()) return result;
  const Value text = ToString(vm, args.this_value);
  const uint32_t limit = ToSplitLimit(vm, args[1]);
  if (args[0].IsUndefined()) return Array::New(vm, std::span(&text, limit == 0 ? 0 : 1));
  return SplitString(vm, text.AsString(), ToString(vm, args[0]), limit);
}

constexpr Method kMethods[] = {
    {"endsWith", 1, &EndsWith},
    {"includes", 1, &Includes},
    {"indexOf", 1, &IndexOf},
    {"lastIndexOf", 1, &LastIndexOf},
    {"match", 1, &ApplyRegExp<kMatch>},
    {"matchAll", 1, &ApplyRegExp<kMatchAll, regexp::kGlobal>},
    {"replace", 2, &Replace<Occurrences::kFirst>},
    {"replaceAll", 2, &Replace<Occurrences::kAll>},
    {"search", 1, &ApplyRegExp<kSearch>},
    {"split", 2, &Split},
    {"startsWith", 1, &StartsWith},
};

}  // namespace

void InstallStringPatterns(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kString), kMethods);
}

}  // namespace sandglass
