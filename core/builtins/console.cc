// console, and Console: each call hands the host one line.

#include <algorithm>
#include <cmath>

#include "core/builtins/inspect.h"
#include "core/builtins/installers.h"
#include "core/builtins/json_writer.h"
#include "core/builtins/number.h"
#include "core/builtins/ordered_table.h"
#include "core/vm/conversions.h"
#include "core/vm/globals.h"
#include "core/vm/string_builder.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kFuelPerLine = 20;
constexpr std::string_view kDirectives = "sdifjoOc";
constexpr int kDetailedDepth = 4;
constexpr size_t kMaxIndentedGroups = 20;

void AppendValue(Vm& vm, Value value, StringBuilder& out) {
  if (value.IsString()) return out.Append(value.AsString());
  AppendInspection(vm, value, kUsualInspectionDepth, out);
}

// What %d, %i or %f makes of a value.
Value ToLoggedNumber(Vm& vm, char16_t directive, Value value) {
  if (value.IsSymbol()) return Value::NaN();
  if (value.IsBigInt() && directive != 'f') return value;
  if (directive == 'd') return Value::Number(ToNumber(vm, value));
  return directive == 'i' ? ParseInt(vm, value) : ParseFloat(vm, value);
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

size_t CountPercentSigns(Vm& vm, String* text) {
  const StringView units = text->View(vm);
  vm.ChargeElements(units.length());
  size_t count = 0;
  for (size_t i = 0; i < units.length(); ++i) count += units[i] == '%';
  return count;
}

// A `%` in a secret must not be read as a directive. Any other secret is left for the search of the
// whole line, since it may be a directive's letter.
String* SafeFormat(Vm& vm, String* format) {
  String* redacted = vm.host().RedactForLog(format);
  if (redacted == format) return format;
  return CountPercentSigns(vm, redacted) < CountPercentSigns(vm, format) ? redacted : format;
}

// The UTF-8 line for console.log(...values). Strings print as they are, and the first may hold
// directives such as %s, which may run script.
std::string FormatLogLine(Vm& vm, std::span<const Value> values) {
  if (values.empty()) return {};
  StringBuilder out(vm);
  const Value first = values.front();
  values = values.subspan(1);
  if (first.IsString() && !values.empty()) {
    values = AppendFormatted(vm, SafeFormat(vm, first.AsString())->View(vm), values, out);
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

// What one execution's console remembers.
class ConsoleState : public Object {
 public:
  static const ObjectClass kClass;

  // The console's functions are shared by all executions, so each execution keeps its state among
  // its top-level bindings, under a private name that the functions capture. Null until it is
  // needed.
  static ConsoleState* Find(Vm& vm, const Arguments& args) {
    return DynamicCast<ConsoleState>(Globals::GetOrUndefined(vm, KeyOf(args)));
  }
  static ConsoleState& Of(Vm& vm, const Arguments& args) {
    if (ConsoleState* known = Find(vm, args)) return *known;
    Object* state = Object::Allocate(vm, Shape::Root(vm, kClass, nullptr));
    vm.lexicals()->Add(vm, KeyOf(args), state);
    return *state->As<ConsoleState>();
  }

  void Trace(Tracer& tracer) const {
    counts.Trace(tracer);
    start_times.Trace(tracer);
  }

  OrderedTable counts;
  OrderedTable start_times;
  size_t open_groups;

 private:
  static PropertyKey KeyOf(const Arguments& args) { return args.callee->capture(0).AsSymbol(); }
};

const ObjectClass ConsoleState::kClass = ObjectClass::Of<ConsoleState>("Console");

void WriteLine(Vm& vm, const Arguments& args, LogLevel level, std::string line) {
  vm.Charge(kFuelPerLine);
  if (const ConsoleState* state = ConsoleState::Find(vm, args)) {
    line.insert(0, 2 * std::min(state->open_groups, kMaxIndentedGroups), ' ');
  }
  vm.host().Log(level, line);
}

template <LogLevel kLevel>
Value Log(Vm& vm, const Arguments& args) {
  WriteLine(vm, args, kLevel, FormatLogLine(vm, args.From(0)));
  return {};
}

// ": " and the values, if there are any.
std::string FormatDetail(Vm& vm, std::span<const Value> values) {
  return values.empty() ? "" : ": " + FormatLogLine(vm, values);
}

Value Assert(Vm& vm, const Arguments& args) {
  if (ToBoolean(args[0])) return {};
  WriteLine(vm, args, LogLevel::kWarn, "Assertion failed" + FormatDetail(vm, args.From(1)));
  return {};
}

Value TraceCall(Vm& vm, const Arguments& args) {
  WriteLine(vm, args, LogLevel::kError, "Trace" + FormatDetail(vm, args.From(0)));
  return {};
}

// console.dir(value, {depth}), where a null depth means all.
Value Dir(Vm& vm, const Arguments& args) {
  const Value option = args[1].IsObject() ? GetProperty(vm, args[1], vm.Key("depth")) : Value();
  double depth = option.IsNull() ? INFINITY : kUsualInspectionDepth;
  if (!option.IsNullish()) depth = ToIntegerOrInfinity(vm, option);
  StringBuilder out(vm);
  AppendInspection(vm, args[0], static_cast<int>(std::clamp<double>(depth, -1, INT32_MAX)), out);
  WriteLine(vm, args, LogLevel::kLog, out.Finish()->ToUtf8(vm));
  return {};
}

Value Table(Vm& vm, const Arguments& args) {
  const Value rows = args[0];
  WriteLine(vm, args, LogLevel::kLog, FormatLogLine(vm, {&rows, 1}));
  return {};
}

Value Clear(Vm& /*vm*/, const Arguments& /*args*/) {
  return {};
}

Value Group(Vm& vm, const Arguments& args) {
  if (args.size() > 0) Log<LogLevel::kLog>(vm, args);
  ++ConsoleState::Of(vm, args).open_groups;
  return {};
}

Value GroupEnd(Vm& vm, const Arguments& args) {
  ConsoleState& state = ConsoleState::Of(vm, args);
  if (state.open_groups > 0) --state.open_groups;
  return {};
}

String* LabelOf(Vm& vm, const Arguments& args) {
  return args[0].IsUndefined() ? String::FromLatin1(vm, "default") : ToString(vm, args[0]);
}

Value Count(Vm& vm, const Arguments& args) {
  String* label = LabelOf(vm, args);
  Value& stored = ConsoleState::Of(vm, args).counts.FindOrAdd(vm, label).value;
  const Value count = stored = Value::Number(stored.IsNumber() ? stored.AsNumber() + 1 : 1);
  WriteLine(vm, args, LogLevel::kLog, label->ToUtf8(vm) + FormatDetail(vm, {&count, 1}));
  return {};
}

Value CountReset(Vm& vm, const Arguments& args) {
  ConsoleState::Of(vm, args).counts.Remove(vm, LabelOf(vm, args));
  return {};
}

Value Time(Vm& vm, const Arguments& args) {
  String* label = LabelOf(vm, args);
  OrderedTable& start_times = ConsoleState::Of(vm, args).start_times;
  if (!start_times.Has(vm, label)) start_times.Put(vm, label, Value::Number(vm.host().Now()));
  return {};
}

template <bool kEnds>
Value LogTime(Vm& vm, const Arguments& args) {
  String* label = LabelOf(vm, args);
  OrderedTable& start_times = ConsoleState::Of(vm, args).start_times;
  const OrderedTable::Entry* entry = start_times.Find(vm, label);
  if (entry == nullptr) return {};
  const double start = entry->value.AsNumber();
  const auto elapsed = static_cast<int64_t>(vm.host().Now() - start);
  if (kEnds) start_times.Remove(vm, label);
  const std::string detail = !kEnds && args.size() > 1 ? " " + FormatLogLine(vm, args.From(1)) : "";
  WriteLine(vm, args, LogLevel::kLog,
            label->ToUtf8(vm) + ": " + std::to_string(elapsed) + "ms" + detail);
  return {};
}

constexpr Method kFunctions[] = {
    {"assert", 0, &Assert},
    {"clear", 0, &Clear},
    {"count", 0, &Count},
    {"countReset", 0, &CountReset},
    {"debug", 0, &Log<LogLevel::kDebug>},
    {"dir", 0, &Dir},
    {"error", 0, &Log<LogLevel::kError>},
    {"group", 0, &Group},
    {"groupCollapsed", 0, &Group},
    {"groupEnd", 0, &GroupEnd},
    {"info", 0, &Log<LogLevel::kInfo>},
    {"log", 0, &Log<LogLevel::kLog>},
    {"table", 0, &Table},
    {"trace", 0, &TraceCall},
    {"warn", 0, &Log<LogLevel::kWarn>},
};

// These read the clock, and a program's signature looks for them under `console` alone.
constexpr Method kTimingFunctions[] = {
    {"time", 0, &Time},
    {"timeEnd", 0, &LogTime<true>},
    {"timeLog", 0, &LogTime<false>},
};

}  // namespace

void InstallConsole(RealmBuilder& realm) {
  Vm& vm = realm.vm();
  const Symbol* state_key = Symbol::New(vm, nullptr, Symbol::kPrivate);
  const auto add = [&](Object* console, std::span<const Method> methods) {
    for (const Method& method : methods) {
      String* name = realm.Key(method.name).AsString();
      realm.AddValue(console, method.name,
                     NativeFunction::New(vm, method.native, name, method.length, {state_key}),
                     kMethodAttributes);
    }
  };
  Object* console = realm.DefineNamespace("console", {});
  add(console, kFunctions);
  add(console, kTimingFunctions);
  add(realm.DefineNamespace("Console", {}), kFunctions);
}

}  // namespace sandglass
