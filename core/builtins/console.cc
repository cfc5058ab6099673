// console, and Console: each call hands the host one line.

#include <algorithm>
#include <cmath>

#include "core/builtins/inspect.h"
#include "core/builtins/installers.h"
#include "core/builtins/json_writer.h"
#include "core/vm/conversions.h"
#include "core/vm/number_text.h"
#include "core/vm/string_builder.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kFuelPerLine = 20;
constexpr std::string_view kDirectives = "sdifjoOc";
constexpr int kDetailedDepth = 4;

void AppendValue(Vm& vm, Value value, StringBuilder& out) {
  if (value.IsString()) return out.Append(value.AsString());
  AppendInspection(vm, value, kUsualInspectionDepth, out);
}

// What %d, %i or %f makes of a value.
Value ToLoggedNumber(Vm& vm, char16_t directive, Value value) {
  if (value.IsSymbol()) return Value::NaN();
  if (value.IsBigInt() && directive != 'f') return value;
  if (directive == 'd') return Value::Number(ToNumber(vm, value));
  const StringView text = SkipWhiteSpace(vm, ToString(vm, value)->View(vm));
  const double number = ParseDecimalPrefix(vm, text).value;
  return Value::Number(directive == 'i' ? std::trunc(number) : number);
}

// Whether %s prints what the object's own class makes of it.
bool HasScriptToString(Vm& vm, Value value) {
  if (!value.IsObject()) return false;
  const Value method = value.AsObject()->Get(vm, vm.names().to_string);
  return IsCallable(method) && !method.AsObject()->immortal();
}

void AppendDirective(Vm& vm, char16_t directive, Value value, StringBuilder& out) {
  switch (directive) {
    case 's':
      return AppendValue(vm, HasScriptToString(vm, value) ? ToString(vm, value) : value, out);
    case 'j':
      return AppendValue(vm, StringifyJson(vm, value, {}, {}), out);
    case 'o':
      return AppendInspection(vm, value, kDetailedDepth, out);
    case 'O':
      return AppendInspection(vm, value, kUsualInspectionDepth, out);
    case 'c':  // A style, for browsers.
      return;
    default:
      return AppendValue(vm, ToLoggedNumber(vm, directive, value), out);
  }
}

// Returns the values that no directive took.
std::span<const Value> AppendFormatted(Vm& vm, StringView format, std::span<const Value> values,
                                       StringBuilder& out) {
  for (size_t i = 0; i < format.length(); ++i) {
    if (i % 4 == 0) vm.Charge(1);
    const char16_t next = format[i] == '%' && i + 1 < format.length() ? format[i + 1] : 0;
    if (!values.empty() && std::count(kDirectives.begin(), kDirectives.end(), next) > 0) {
      AppendDirective(vm, format[++i], values.front(), out);
      values = values.subspan(1);
      continue;
    }
    out.AppendUnit(format[i]);
    if (next == '%') ++i;
  }
  return values;
}

void WriteLine(Vm& vm, LogLevel level, std::string_view line) {
  vm.Charge(kFuelPerLine);
  vm.host().Log(level, line);
}

template <LogLevel kLevel>
Value Log(Vm& vm, const Arguments& args) {
  WriteLine(vm, kLevel, FormatLogLine(vm, args.From(0)));
  return {};
}

Value Assert(Vm& vm, const Arguments& args) {
  if (ToBoolean(args[0])) return {};
  const std::string detail = args.size() > 1 ? ": " + FormatLogLine(vm, args.From(1)) : "";
  WriteLine(vm, LogLevel::kWarn, "Assertion failed" + detail);
  return {};
}

// console.dir(value, {depth}), where a null depth means all.
Value Dir(Vm& vm, const Arguments& args) {
  const Value option = args[1].IsObject() ? GetProperty(vm, args[1], vm.Key("depth")) : Value();
  double depth = option.IsNull() ? INFINITY : kUsualInspectionDepth;
  if (!option.IsNullish()) depth = ToIntegerOrInfinity(vm, option);
  StringBuilder out(vm);
  AppendInspection(vm, args[0], static_cast<int>(std::clamp<double>(depth, -1, INT32_MAX)), out);
  WriteLine(vm, LogLevel::kLog, out.Finish()->ToUtf8(vm));
  return {};
}

Value Table(Vm& vm, const Arguments& args) {
  const Value rows = args[0];
  WriteLine(vm, LogLevel::kLog, FormatLogLine(vm, {&rows, 1}));
  return {};
}

constexpr Method kFunctions[] = {
    {"assert", 0, &Assert},
    {"debug", 0, &Log<LogLevel::kDebug>},
    {"dir", 0, &Dir},
    {"error", 0, &Log<LogLevel::kError>},
    {"info", 0, &Log<LogLevel::kInfo>},
    {"log", 0, &Log<LogLevel::kLog>},
    {"table", 0, &Table},
    {"warn", 0, &Log<LogLevel::kWarn>},
};

}  // namespace

std::string FormatLogLine(Vm& vm, std::span<const Value> values) {
  if (values.empty()) return {};
  StringBuilder out(vm);
  const Value first = values.front();
  values = values.subspan(1);
  if (first.IsString() && !values.empty()) {
    values = AppendFormatted(vm, first.AsString()->View(vm), values, out);
  } else {
    AppendValue(vm, first, out);
  }
  for (const Value value : values) {
    vm.Charge(1);
    out.AppendUnit(' ');
    AppendValue(vm, value, out);
  }
  return out.Finish()->ToUtf8(vm);
}

void InstallConsole(RealmBuilder& realm) {
  realm.DefineNamespace("console", kFunctions);
  realm.DefineNamespace("Console", kFunctions);
}

}  // namespace sandglass
