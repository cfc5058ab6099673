#include "core/builtins/date_pattern.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "core/builtins/calendar.h"
#include "core/vm/string_builder.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// How many times a letter is repeated to ask for each form of a name.
constexpr size_t kShortName = 3;
constexpr size_t kLongName = 4;
constexpr size_t kNarrowName = 5;

class FieldWriter {
 public:
  FieldWriter(StringBuilder& out, double time)
      : out_(out), time_(time), fields_(FieldsOfTime(time)) {}

  void Write(char letter, size_t count) {
    switch (letter) {
      case 'M':
      case 'L':
        if (count < kShortName) return Digits(Field(kMonth) + 1, count);
        return Name(kMonthNames[Field(kMonth)], count);
      case 'd':
        return Digits(Field(kDay), count);
      case 'E':
      case 'c':
        return Name(kWeekdayNames[WeekdayOfTime(time_)], count);
      case 'a':
        return out_.AppendLatin1(Field(kHour) < 12 ? "AM" : "PM");
      case 'h':
        return Digits((Field(kHour) + 11) % 12 + 1, count);
      case 'H':
        return Digits(Field(kHour), count);
      case 'K':
        return Digits(Field(kHour) % 12, count);
      case 'k':
        return Digits((Field(kHour) + 23) % 24 + 1, count);
      case 'm':
        return Digits(Field(kMinute), count);
      case 's':
        return Digits(Field(kSecond), count);
      case 'S':
        Digits(Field(kMillisecond), 3);
        return out_.Truncate(out_.length() - 3 + std::min<size_t>(count, 3));
      case 'z':
        return out_.AppendLatin1(count == kLongName ? "Coordinated Universal Time" : "UTC");
      default:
        return WriteYear(letter, count);
    }
  }

 private:
  int Field(DateField field) const { return static_cast<int>(fields_[field]); }

  void WriteYear(char letter, size_t count) {
    const int year = Field(kYear);
    if (letter == 'G') {
      if (count == kLongName) return out_.AppendLatin1(year > 0 ? "Anno Domini" : "Before Christ");
      return Name(year > 0 ? "AD" : "BC", count);
    }
    if (letter == 'y') {
      const int year_of_era = year > 0 ? year : 1 - year;
      return Digits(count == 2 ? year_of_era % 100 : year_of_era, count);
    }
    const bool expanded = letter == 'i' && (year < 0 || year > 9999);
    if (year < 0 || expanded) out_.AppendUnit(year < 0 ? '-' : '+');
    Digits(std::abs(year), expanded ? 6 : 4);
  }

  void Digits(int number, size_t width) {
    char text[12];
    const std::string_view digits(text, std::to_chars(text, std::end(text), number).ptr);
    for (size_t i = digits.size(); i < width; ++i) out_.AppendUnit('0');
    for (const char digit : digits) out_.AppendUnit(digit);
  }

  void Name(std::string_view name, size_t count) {
    out_.AppendLatin1(count == kLongName ? name : name.substr(0, count == kNarrowName ? 1 : 3));
  }

  StringBuilder& out_;
  const double time_;
  const DateFields fields_;
};

bool IsLetter(char character) {
  return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

}  // namespace

String* FormatDatePattern(Vm& vm, std::string_view pattern, double time) {
  vm.Charge(8 + pattern.size());
  StringBuilder out(vm);
  FieldWriter fields(out, time);
  bool quoted = false;
  for (size_t i = 0; i < pattern.size();) {
    const char character = pattern[i];
    const size_t begin = i++;
    if (character == '\'') {
      quoted = !quoted;
    } else if (quoted || !IsLetter(character)) {
      out.AppendUnit(character);
    } else {
      while (i < pattern.size() && pattern[i] == character) ++i;
      fields.Write(character, i - begin);
    }
  }
  return out.Finish();
}

}  // namespace sandglass
