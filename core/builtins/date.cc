// Date. Local time is UTC, so each method with "UTC" in its name has a twin without.

#include "core/builtins/date.h"

#include <algorithm>
#include <cmath>

#include "core/builtins/calendar.h"
#include "core/builtins/date_parser.h"
#include "core/builtins/date_pattern.h"
#include "core/builtins/installers.h"
#include "core/builtins/locale_date.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

constexpr char kIsoPattern[] = "i-MM-dd'T'HH:mm:ss.SSS'Z'";
constexpr char kUtcPattern[] = "EEE, dd MMM u HH:mm:ss 'GMT'";
constexpr char kDatePattern[] = "EEE MMM dd u";
constexpr char kTimePattern[] = "HH:mm:ss 'GMT+0000' (zzzz)";
constexpr char kFullPattern[] = "EEE MMM dd u HH:mm:ss 'GMT+0000' (zzzz)";
constexpr std::string_view kInvalidDate = "Invalid Date";

String* Format(Vm& vm, std::string_view pattern, double time) {
  if (std::isnan(time)) return String::FromLatin1(vm, kInvalidDate);
  return FormatDatePattern(vm, pattern, time);
}

double ThisTime(Vm& vm, const Arguments& args) {
  return ThisAs<DateObject>(vm, args.this_value)->time;
}

double TimeOfArguments(Vm& vm, const Arguments& args) {
  vm.Charge(6);
  DateFields fields = {NAN, 0, 1};
  for (size_t i = 0; i < std::min(args.size(), fields.size()); ++i) {
    fields[i] = ToNumber(vm, args[i]);
  }
  if (fields[kYear] > -1 && fields[kYear] < 100) fields[kYear] = 1900 + std::trunc(fields[kYear]);
  return ClipTime(TimeOfFields(fields));
}

double TimeOfValue(Vm& vm, Value value) {
  if (const auto* date = DynamicCast<DateObject>(value)) return date->time;
  const Value primitive = value.IsObject() ? ToPrimitive(vm, value) : value;
  if (primitive.IsString()) return ParseDate(vm, primitive.AsString()->View(vm));
  return ClipTime(ToNumber(vm, primitive));
}

Value Constructor(Vm& vm, const Arguments& args) {
  if (args.new_target.IsUndefined()) return Format(vm, kFullPattern, ClipTime(vm.host().Now()));
  if (args.size() == 0) return DateObject::New(vm, ClipTime(vm.host().Now()), args.new_target);
  const double time = args.size() == 1 ? TimeOfValue(vm, args[0]) : TimeOfArguments(vm, args);
  return DateObject::New(vm, time, args.new_target);
}

Value Now(Vm& vm, const Arguments& /*args*/) {
  return Value::Number(vm.host().Now());
}

Value Parse(Vm& vm, const Arguments& args) {
  return Value::Number(ParseDate(vm, ToString(vm, args[0])->View(vm)));
}

Value Utc(Vm& vm, const Arguments& args) {
  return Value::Number(TimeOfArguments(vm, args));
}

Value GetTime(Vm& vm, const Arguments& args) {
  return Value::Number(ThisTime(vm, args));
}

Value GetTimezoneOffset(Vm& vm, const Arguments& args) {
  return std::isnan(ThisTime(vm, args)) ? Value::NaN() : Value::Int(0);
}

Value GetWeekday(Vm& vm, const Arguments& args) {
  const double time = ThisTime(vm, args);
  return std::isnan(time) ? Value::NaN() : Value::Int(WeekdayOfTime(time));
}

template <DateField kField>
Value Get(Vm& vm, const Arguments& args) {
  vm.Charge(2);
  const double time = ThisTime(vm, args);
  return std::isnan(time) ? Value::NaN() : Value::Number(FieldsOfTime(time)[kField]);
}

Value SetTime(Vm& vm, const Arguments& args) {
  DateObject* date = ThisAs<DateObject>(vm, args.this_value);
  date->time = ClipTime(ToNumber(vm, args[0]));
  return Value::Number(date->time);
}

// A setter also takes the smaller fields of the date, or of the time of day.
constexpr uint32_t SetterLength(DateField first) {
  return (first <= kDay ? kDay : kMillisecond) - first + 1;
}

Value SetFields(Vm& vm, const Arguments& args, DateField first) {
  vm.Charge(8);
  DateObject* date = ThisAs<DateObject>(vm, args.this_value);
  const bool invalid = std::isnan(date->time);
  DateFields fields = FieldsOfTime(invalid ? 0 : date->time);
  const size_t count = std::clamp<size_t>(args.size(), 1, SetterLength(first));
  for (size_t i = 0; i < count; ++i) fields[first + i] = ToNumber(vm, args[i]);
  if (invalid && first != kYear) return Value::NaN();
  date->time = ClipTime(TimeOfFields(fields));
  return Value::Number(date->time);
}

template <DateField kFirst>
Value Set(Vm& vm, const Arguments& args) {
  return SetFields(vm, args, kFirst);
}

template <const char* kPattern>
Value ToText(Vm& vm, const Arguments& args) {
  return Format(vm, kPattern, ThisTime(vm, args));
}

Value ToIso(Vm& vm, const Arguments& args) {
  if (std::isnan(ThisTime(vm, args))) {
    return RaiseError(vm, Intrinsic::kRangeError, "Invalid time value");
  }
  return ToText<kIsoPattern>(vm, args);
}

template <DateParts kParts>
Value ToLocaleText(Vm& vm, const Arguments& args) {
  const double time = ThisTime(vm, args);
  if (std::isnan(time)) return String::FromLatin1(vm, kInvalidDate);
  return FormatLocaleDate(vm, time, kParts, args[0], args[1]);
}

Value ToJson(Vm& vm, const Arguments& args) {
  Object* object = ToObject(vm, args.this_value);
  if (HasUsualShape(vm, object, Intrinsic::kDate)) {
    return std::isnan(ThisTime(vm, args)) ? Value::Null() : ToIso(vm, args);
  }
  const Value time = ToPrimitive(vm, object, PreferredType::kNumber);
  if (time.IsNumber() && !std::isfinite(time.AsNumber())) return Value::Null();
  return Call(vm, object->Get(vm, vm.Key("toISOString")), object);
}

Value ToPrimitiveValue(Vm& vm, const Arguments& args) {
  if (!args.this_value.IsObject()) ThrowWrongReceiver(vm, "Date", args.this_value);
  Object* object = args.this_value.AsObject();
  const auto hint_is = [&](PropertyKey name) {
    return args[0].IsString() && args[0].AsString()->Equals(vm, name.AsString());
  };
  if (hint_is(vm.names().number)) {
    if (HasUsualShape(vm, object, Intrinsic::kDate)) return GetTime(vm, args);
    return OrdinaryToPrimitive(vm, object, PreferredType::kNumber);
  }
  if (!hint_is(vm.names().string) && !hint_is(vm.names().default_)) {
    ThrowTypeError(vm, "Invalid hint: " + Describe(vm, args[0]));
  }
  return OrdinaryToPrimitive(vm, object, PreferredType::kString);
}

// V(the field, its name in methods)
#define SANDGLASS_DATE_FIELDS(V) \
  V(kYear, "FullYear")           \
  V(kMonth, "Month")             \
  V(kDay, "Date")                \
  V(kHour, "Hours")              \
  V(kMinute, "Minutes")          \
  V(kSecond, "Seconds")          \
  V(kMillisecond, "Milliseconds")

// clang-format off
#define V(field, name)                              \
  {"get" name, 0, &Get<field>},                     \
  {"getUTC" name, 0, &Get<field>},                  \
  {"set" name, SetterLength(field), &Set<field>},   \
  {"setUTC" name, SetterLength(field), &Set<field>},
// clang-format on
constexpr Method kFieldMethods[] = {SANDGLASS_DATE_FIELDS(V)};
#undef V

constexpr Method kMethods[] = {
    {"getDay", 0, &GetWeekday},
    {"getTime", 0, &GetTime},
    {"getTimezoneOffset", 0, &GetTimezoneOffset},
    {"getUTCDay", 0, &GetWeekday},
    {"setTime", 1, &SetTime},
    {"toDateString", 0, &ToText<kDatePattern>},
    {"toISOString", 0, &ToIso},
    {"toJSON", 1, &ToJson},
    {"toLocaleDateString", 0, &ToLocaleText<DateParts::kDate>},
    {"toLocaleString", 0, &ToLocaleText<DateParts::kDateAndTime>},
    {"toLocaleTimeString", 0, &ToLocaleText<DateParts::kTime>},
    {"toString", 0, &ToText<kFullPattern>},
    {"toTimeString", 0, &ToText<kTimePattern>},
    {"toUTCString", 0, &ToText<kUtcPattern>},
    {"valueOf", 0, &GetTime},
    {"@@toPrimitive", 1, &ToPrimitiveValue},
};

constexpr Method kStatics[] = {{"now", 0, &Now}, {"parse", 1, &Parse}, {"UTC", 7, &Utc}};

}  // namespace

const ObjectClass DateObject::kClass = ObjectClass::Of<DateObject>("Date");

DateObject* DateObject::New(Vm& vm, double time, Value new_target) {
  auto* date = NewInstance<DateObject>(vm, Intrinsic::kDate, new_target);
  date->time = time;
  return date;
}

String* DateObject::ToIsoString(Vm& vm) const {
  return Format(vm, kIsoPattern, time);
}

void InstallDate(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kDate,
                     .name = "Date",
                     .constructor = &Constructor,
                     .length = 7,
                     .instance_class = &DateObject::kClass,
                     .methods = kMethods,
                     .statics = kStatics});
  Object* prototype = realm.prototype(Intrinsic::kDate);
  realm.AddMethods(prototype, kFieldMethods);
  realm.AddAlias(prototype, "toGMTString", "toUTCString");
  prototype->Define(realm.vm(), realm.Key("@@toPrimitive"), PropertyDescriptor{.writable = false});
}

}  // namespace sandglass
