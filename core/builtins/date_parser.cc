#include "core/builtins/date_parser.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "core/builtins/calendar.h"
#include "core/vm/number_text.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr double kMsPerMinute = 60'000;

struct Zone {
  std::string_view name;
  int hours;
};

constexpr Zone kZones[] = {{"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},
                           {"edt", -4}, {"est", -5}, {"cdt", -5}, {"cst", -6},
                           {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};

struct Digits {
  double value = 0;
  size_t count = 0;
};

// Pays for each unit that it passes.
class Scanner {
 public:
  Scanner(Vm& vm, StringView text) : vm_(vm), text_(text) {}

  bool AtEnd() const { return position_ == text_.length(); }
  char16_t Peek() const { return AtEnd() ? 0 : text_[position_]; }
  bool AtDigit() const { return Peek() >= '0' && Peek() <= '9'; }
  bool AtSign() const { return Peek() == '+' || Peek() == '-'; }
  bool AtWord() const { return Peek() >= 'A' && !IsWhiteSpace(Peek()); }

  char16_t Take() {
    vm_.Charge(1);
    return text_[position_++];
  }
  bool Skip(char16_t unit) { return Peek() == unit && Take() != 0; }
  bool SkipLetter(char lower) { return (Peek() | 0x20) == lower && Take() != 0; }
  int TakeSign() { return Take() == '-' ? -1 : 1; }

  Digits TakeDigits() {
    Digits digits;
    for (; AtDigit(); ++digits.count) digits.value = digits.value * 10 + (Take() - '0');
    return digits;
  }
  // NaN unless there are exactly `count`.
  double TakeDigits(size_t count) {
    const Digits digits = TakeDigits();
    return digits.count == count ? digits.value : NAN;
  }
  // The digits after a decimal point. NaN if there are none.
  double TakeMilliseconds() {
    if (!AtDigit()) return NAN;
    int milliseconds = 0;
    for (int scale = 100; AtDigit(); scale /= 10) milliseconds += (Take() - '0') * scale;
    return milliseconds;
  }
  // Its first four letters, in lower case.
  std::string TakeWord() {
    std::string word;
    while (AtWord()) {
      const char16_t unit = Take();
      if (word.size() < 4) word += unit < 0x80 ? static_cast<char>(unit | 0x20) : '?';
    }
    return word;
  }
  void SkipParentheses() {
    size_t depth = 0;
    do {
      const char16_t unit = Take();
      if (unit == '(') ++depth;
      if (unit == ')') --depth;
    } while (depth > 0 && !AtEnd());
  }

 private:
  Vm& vm_;
  const StringView text_;
  size_t position_ = 0;
};

bool IsDayOfMonth(double number) {
  return number >= 1 && number <= 31;
}

// NaN if a field is out of range. As in Node, any month may have 31 days, which then carry over.
double CheckedTime(const DateFields& fields, double zone_minutes) {
  const bool end_of_day =
      fields[kHour] == 24 && fields[kMinute] + fields[kSecond] + fields[kMillisecond] == 0;
  const bool valid = fields[kMonth] >= 0 && fields[kMonth] < 12 && IsDayOfMonth(fields[kDay]) &&
                     (fields[kHour] < 24 || end_of_day) && fields[kMinute] < 60 &&
                     fields[kSecond] < 60;
  return valid ? ClipTime(TimeOfFields(fields) - zone_minutes * kMsPerMinute) : NAN;
}

// In minutes; NaN if it is malformed.
double TakeIsoZone(Scanner& in) {
  if (in.SkipLetter('z') || !in.AtSign()) return 0;
  const int sign = in.TakeSign();
  const Digits digits = in.TakeDigits();
  const double clock = digits.count == 2 && in.Skip(':') ? digits.value * 100 + in.TakeDigits(2)
                       : digits.count == 4               ? digits.value
                                                         : NAN;
  const double minutes = std::fmod(clock, 100);
  return clock < 2400 && minutes < 60 ? sign * ((clock - minutes) / 100 * 60 + minutes) : NAN;
}

// Nothing if the text may be a date in another form.
std::optional<double> ParseIso(Scanner in) {
  DateFields fields = {0, 0, 1};
  if (in.AtSign()) {
    const int sign = in.TakeSign();
    fields[kYear] = sign * in.TakeDigits(6);
    if (sign < 0 && fields[kYear] == 0) return NAN;
  } else {
    fields[kYear] = in.TakeDigits(4);
  }
  if (in.Skip('-')) {
    fields[kMonth] = in.TakeDigits(2) - 1;
    if (in.Skip('-')) fields[kDay] = in.TakeDigits(2);
  }
  if (std::isnan(fields[kYear] + fields[kMonth] + fields[kDay])) return std::nullopt;
  if (in.AtEnd()) return CheckedTime(fields, 0);
  if (in.Peek() == '-') return NAN;
  if (!in.SkipLetter('t')) return std::nullopt;

  fields[kHour] = in.TakeDigits(2);
  fields[kMinute] = in.Skip(':') ? in.TakeDigits(2) : NAN;
  if (in.Skip(':')) {
    fields[kSecond] = in.TakeDigits(2);
    if (in.Skip('.')) fields[kMillisecond] = in.TakeMilliseconds();
  }
  const double zone_minutes = TakeIsoZone(in);
  return in.AtEnd() ? CheckedTime(fields, zone_minutes) : NAN;
}

// Gathers a date, a time and a zone in any order. Words before the first number, such as a
// weekday, mean nothing; nor does text in parentheses. Each Read returns false for bad text.
class EnglishDateParser {
 public:
  explicit EnglishDateParser(Scanner in) : in_(in) {}

  double Parse() {
    while (!in_.AtEnd()) {
      if (!ReadToken()) return NAN;
    }
    if (date_size_ == 0) return NAN;
    ArrangeDate();
    if (half_day_hours_) {
      if (fields_[kHour] > 12) return NAN;
      fields_[kHour] = std::fmod(fields_[kHour], 12) + *half_day_hours_;
    }
    return CheckedTime(fields_, zone_minutes_.value_or(0));
  }

 private:
  static constexpr size_t kPastLastField = kMillisecond + 1;

  bool has_time() const { return next_time_field_ > kHour; }

  bool ReadToken() {
    if (in_.AtDigit()) return ReadNumber();
    if (in_.AtWord()) return ReadWord();
    if (in_.AtSign() && (has_time() || zone_minutes_ == 0)) return ReadZoneOffset();
    if (in_.Peek() == '(') {
      in_.SkipParentheses();
      return true;
    }
    const bool stray = in_.AtSign() || in_.Peek() == ')';
    in_.Take();
    return !stray || !seen_number_;
  }

  bool ReadNumber() {
    seen_number_ = true;
    const double number = in_.TakeDigits().value;
    if (in_.Skip(':')) {
      if (next_time_field_ == kPastLastField) return false;
      fields_[next_time_field_++] = number;
      return true;
    }
    const bool before_point = in_.Skip('.');
    const double limit = next_time_field_ == kMillisecond ? 1000 : 60;
    if (has_time() && next_time_field_ != kPastLastField && number < limit) {
      fields_[next_time_field_++] = number;
      if (before_point && next_time_field_ == kPastLastField) return false;
      if (before_point) fields_[next_time_field_] = in_.TakeMilliseconds();
      next_time_field_ = kPastLastField;
      return before_point || in_.AtEnd() || in_.AtSign() || IsWhiteSpace(in_.Peek()) ||
             (in_.Peek() | 0x20) == 'z';
    }
    if (date_size_ == std::size(date_)) return false;
    date_[date_size_++] = number;
    in_.Skip('-');
    return true;
  }

  bool ReadWord() {
    const std::string word = in_.TakeWord();
    if (has_time() && (word == "am" || word == "pm")) {
      half_day_hours_ = word == "pm" ? 12 : 0;
      return true;
    }
    for (size_t month = 0; month < std::size(kMonthNames) && word.size() >= 3; ++month) {
      const std::string_view name = kMonthNames[month];
      if (word[0] != (name[0] | 0x20) || word[1] != name[1] || word[2] != name[2]) continue;
      named_month_ = month;
      in_.Skip('-');
      return true;
    }
    for (const Zone& zone : kZones) {
      if (!seen_number_ || word != zone.name) continue;
      zone_minutes_ = zone.hours * 60;
      return true;
    }
    return !seen_number_ && !in_.AtDigit();
  }

  // +5, +05, +530, +0530 or +05:30.
  bool ReadZoneOffset() {
    const int sign = in_.TakeSign();
    const Digits digits = in_.TakeDigits();
    if (in_.Skip(':')) {
      const double minutes = in_.TakeDigits().value;
      zone_minutes_ = sign * (digits.value * 60 + minutes);
      return minutes < 60;
    }
    const double clock = digits.count <= 2 ? digits.value * 100 : digits.value;
    zone_minutes_ = sign * (std::floor(clock / 100) * 60 + std::fmod(clock, 100));
    return digits.count >= 1 && digits.count <= 4;
  }

  // The year comes first if it cannot be a day, and last otherwise.
  void ArrangeDate() {
    const bool year_first = !IsDayOfMonth(date_[0]);
    double year = 0;
    if (named_month_) {
      year = date_[year_first ? 0 : 1];
      fields_[kMonth] = static_cast<double>(*named_month_);
      fields_[kDay] = date_[year_first ? 1 : 0];
    } else {
      year = date_[year_first ? 0 : 2];
      fields_[kMonth] = date_[year_first ? 1 : 0] - 1;
      fields_[kDay] = date_[year_first ? 2 : 1];
    }
    const int century = year < 50 ? 2000 : 1900;
    fields_[kYear] = year < 100 ? century + year : year;
  }

  Scanner in_;
  bool seen_number_ = false;
  double date_[3] = {1, 1, 1};
  size_t date_size_ = 0;
  std::optional<size_t> named_month_;
  DateFields fields_ = {};
  size_t next_time_field_ = kHour;
  std::optional<int> half_day_hours_;
  std::optional<double> zone_minutes_;
};

}  // namespace

double ParseDate(Vm& vm, StringView text) {
  const Scanner in(vm, text);
  const std::optional<double> iso = ParseIso(in);
  return iso ? *iso : EnglishDateParser(in).Parse();
}

}  // namespace sandglass
