// The options become a skeleton, which lists the fields that are wanted; ICU arranges those into a
// pattern, which the execution keeps; and date_pattern.h fills that in.

#include "core/builtins/locale_date.h"

#include <absl/strings/ascii.h>
#include <unicode/udatpg.h>

#include <algorithm>
#include <memory>
#include <string>

#include "core/builtins/date_pattern.h"
#include "core/builtins/locale_options.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kFuelPerNewPattern = 20'000;

constexpr OptionChoice kWeekdays[] = {{"narrow", "EEEEE"}, {"short", "E"}, {"long", "EEEE"}};
constexpr OptionChoice kEras[] = {{"narrow", "GGGGG"}, {"short", "G"}, {"long", "GGGG"}};
constexpr OptionChoice kYears[] = {{"numeric", "y"}, {"2-digit", "yy"}};
constexpr OptionChoice kMonths[] = {
    {"numeric", "M"}, {"2-digit", "MM"}, {"narrow", "MMMMM"}, {"short", "MMM"}, {"long", "MMMM"}};
constexpr OptionChoice kDays[] = {{"numeric", "d"}, {"2-digit", "dd"}};
constexpr OptionChoice kHours[] = {{"numeric", "h"}, {"2-digit", "hh"}};
constexpr OptionChoice kMinutes[] = {{"numeric", "m"}, {"2-digit", "mm"}};
constexpr OptionChoice kSeconds[] = {{"numeric", "s"}, {"2-digit", "ss"}};
constexpr OptionChoice kHourCycles[] = {{"h12", "h"}, {"h11", "K"}, {"h23", "H"}, {"h24", "k"}};
// An empty meaning is one that is not supported.
constexpr OptionChoice kZoneNames[] = {{"short", "z"},       {"long", "zzzz"},
                                       {"shortOffset", ""},  {"longOffset", ""},
                                       {"shortGeneric", ""}, {"longGeneric", ""}};

// These mean patterns, not skeletons.
constexpr OptionChoice kDateStyles[] = {{"full", "EEEE, MMMM d, y"},
                                        {"long", "MMMM d, y"},
                                        {"medium", "MMM d, y"},
                                        {"short", "M/d/yy"}};
constexpr OptionChoice kTimeStyles[] = {{"full", "h:mm:ss a zzzz"},
                                        {"long", "h:mm:ss a z"},
                                        {"medium", "h:mm:ss a"},
                                        {"short", "h:mm a"}};

constexpr std::string_view kDefaultDate = "yMd";
constexpr std::string_view kDefaultTime = "hms";
// What ICU answers for the default fields, so that they do not load it.
constexpr OptionChoice kDefaultPatterns[] = {
    {"yMd", "M/d/y"}, {"hms", "h:mm:ss a"}, {"yMdhms", "M/d/y, h:mm:ss a"}};

constexpr std::string_view kUtcNames[] = {"utc", "etc/utc", "gmt", "etc/gmt"};

struct Skeleton {
  std::string date;
  std::string time;
  std::string other;  // Fields that leave the defaults in place.
};

constexpr OptionChoice kFormatMatchers[] = {{"best fit", ""}, {"basic", ""}};

void RequireUtc(const LocaleOptions& options) {
  const std::optional<std::string> zone = options.Text("timeZone");
  if (!zone ||
      std::count(std::begin(kUtcNames), std::end(kUtcNames), absl::AsciiStrToLower(*zone)) > 0)
    return;
  RefuseUnsupported("the time zone \"" + *zone + "\"",
                    "use timeZone: \"UTC\", and add the zone's offset to the time yourself");
}

// The pattern letter for hours.
char ReadHourCycle(const LocaleOptions& options) {
  const std::optional<bool> twelve = options.Flag("hour12");
  const char cycle = options.Meaning("hourCycle", kHourCycles).front();
  if (!twelve) return cycle;
  return *twelve ? 'h' : 'H';
}

bool HasHalfDays(char hour_cycle) {
  return hour_cycle == 'h' || hour_cycle == 'K';
}

Skeleton ReadFields(const LocaleOptions& options) {
  const auto field = [&options](std::string_view name, std::span<const OptionChoice> choices) {
    const OptionChoice* choice = options.Choice(name, choices);
    if (choice == nullptr) return std::string_view();
    if (choice->meaning.empty()) options.RefuseUnless(name);
    return choice->meaning;
  };
  Skeleton skeleton;
  skeleton.date += field("weekday", kWeekdays);
  skeleton.other += field("era", kEras);
  skeleton.date += field("year", kYears);
  skeleton.date += field("month", kMonths);
  skeleton.date += field("day", kDays);
  options.RefuseUnless("dayPeriod");
  skeleton.time += field("hour", kHours);
  skeleton.time += field("minute", kMinutes);
  skeleton.time += field("second", kSeconds);
  skeleton.time.append(options.Integer("fractionalSecondDigits", 1, 3).value_or(0), 'S');
  skeleton.other += field("timeZoneName", kZoneNames);
  return skeleton;
}

// Loading one takes about a millisecond, and using one changes it; so each use has a copy.
const UDateTimePatternGenerator* SharedGenerator() {
  static const UDateTimePatternGenerator* const generator = [] {
    UErrorCode status = U_ZERO_ERROR;
    const UDateTimePatternGenerator* opened = udatpg_open("en_US", &status);
    CheckIcuStatus(status);
    return opened;
  }();
  return generator;
}

std::u16string AskIcuForPattern(std::string_view skeleton) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UDateTimePatternGenerator, decltype(&udatpg_close)> generator(
      udatpg_clone(SharedGenerator(), &status), &udatpg_close);
  CheckIcuStatus(status);
  const std::u16string fields(skeleton.begin(), skeleton.end());
  char16_t pattern[128];
  const int32_t length = udatpg_getBestPatternWithOptions(generator.get(), fields.c_str(), -1,
                                                          UDATPG_MATCH_HOUR_FIELD_LENGTH, pattern,
                                                          std::size(pattern), &status);
  CheckIcuStatus(status);
  // Node prints a plain space where ICU has a narrow one.
  std::replace(pattern, pattern + length, u'\u202F', u' ');
  return {pattern, pattern + length};
}

// What ICU makes of these fields changes from one release to the next, and Node's may be another.
bool IsUnsettled(std::string_view skeleton, std::u16string_view pattern) {
  const bool has_appended_field = pattern.find_first_of(u"(\u251C") != pattern.npos;
  const bool has_era = skeleton.find('G') != skeleton.npos;
  const bool has_month_number =
      skeleton.find('M') != skeleton.npos && skeleton.find("MMM") == skeleton.npos;
  return has_appended_field || (has_era && has_month_number);
}

std::string PatternFor(Vm& vm, std::string_view skeleton) {
  for (const OptionChoice& known : kDefaultPatterns) {
    if (known.name == skeleton) return std::string(known.meaning);
  }
  Value& slot = vm.slot(ExecutionSlot::kLocaleCache);
  if (slot.IsUndefined()) slot = Object::NewWithPrototype(vm, nullptr);
  const PropertyKey key = vm.Key(skeleton);
  Value pattern = slot.AsObject()->Get(vm, key);
  if (pattern.IsUndefined()) {
    vm.Charge(kFuelPerNewPattern);
    const std::u16string text = AskIcuForPattern(skeleton);
    if (IsUnsettled(skeleton, text)) {
      RefuseUnsupported("this combination of date and time fields",
                        "ask for neighbouring fields, such as hour and minute, and for no era");
    }
    pattern = String::New(vm, StringView(text.data(), text.size(), true));
    slot.AsObject()->Add(vm, key, pattern);
  }
  return pattern.AsString()->ToUtf8(vm);
}

std::string PatternForFields(Vm& vm, Skeleton skeleton, DateParts parts, char hour_cycle) {
  const bool wants_date = parts != DateParts::kTime;
  const bool wants_time = parts != DateParts::kDate;
  if ((!wants_date || skeleton.date.empty()) && (!wants_time || skeleton.time.empty())) {
    if (wants_date) skeleton.date = kDefaultDate;
    if (wants_time) skeleton.time = kDefaultTime;
  }
  if (!HasHalfDays(hour_cycle)) std::replace(skeleton.time.begin(), skeleton.time.end(), 'h', 'H');
  std::string pattern = PatternFor(vm, skeleton.date + skeleton.time + skeleton.other);
  // Node writes "Thu 3 PM", where an older ICU has a comma.
  const bool weekday_and_hour = skeleton.date.find_first_not_of('E') == skeleton.date.npos &&
                                skeleton.time.find_first_not_of('h') == skeleton.time.npos;
  if (weekday_and_hour && skeleton.other.empty()) std::erase(pattern, ',');
  return pattern;
}

std::string PatternForStyles(const OptionChoice* date, const OptionChoice* time, char hour_cycle) {
  if (time == nullptr) return std::string(date->meaning);
  std::string clock(time->meaning);
  if (!HasHalfDays(hour_cycle)) clock.erase(clock.find(" a"), 2).replace(0, 1, "HH");
  if (date == nullptr) return clock;
  const bool wordy = date->name == "full" || date->name == "long";
  return std::string(date->meaning) + (wordy ? " 'at' " : ", ") + clock;
}

void ApplyHourCycle(char hour_cycle, std::string& pattern) {
  bool quoted = false;
  for (char& letter : pattern) {
    quoted ^= letter == '\'';
    if (!quoted && (letter == 'h' || letter == 'H')) letter = hour_cycle;
  }
}

}  // namespace

String* FormatLocaleDate(Vm& vm, double time, DateParts parts, Value locales, Value options_value) {
  vm.Charge(30);
  const LocaleOptions options(vm, locales, options_value);
  options.RefuseUnless("calendar", "gregory");
  options.RefuseUnless("numberingSystem", "latn");
  const char hour_cycle = ReadHourCycle(options);
  RequireUtc(options);
  options.Choice("formatMatcher", kFormatMatchers);  // Only checked.
  const Skeleton skeleton = ReadFields(options);
  const OptionChoice* date_style = options.Choice("dateStyle", kDateStyles);
  const OptionChoice* time_style = options.Choice("timeStyle", kTimeStyles);

  std::string pattern;
  if (date_style == nullptr && time_style == nullptr) {
    pattern = PatternForFields(vm, skeleton, parts, hour_cycle);
  } else if (!skeleton.date.empty() || !skeleton.time.empty() || !skeleton.other.empty()) {
    ThrowTypeError(vm, "dateStyle and timeStyle cannot be combined with fields such as year");
  } else if (parts == DateParts::kDate && time_style != nullptr) {
    ThrowTypeError(vm, "toLocaleDateString takes no timeStyle: use toLocaleString");
  } else if (parts == DateParts::kTime && date_style != nullptr) {
    ThrowTypeError(vm, "toLocaleTimeString takes no dateStyle: use toLocaleString");
  } else {
    pattern = PatternForStyles(date_style, time_style, hour_cycle);
  }
  ApplyHourCycle(hour_cycle, pattern);
  return FormatDatePattern(vm, pattern, time);
}

}  // namespace sandglass
