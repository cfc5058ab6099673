#include "core/builtins/calendar.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace sandglass {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kMsPerSecond = 1000;
constexpr int64_t kMsPerMinute = 60 * kMsPerSecond;
constexpr int64_t kMsPerHour = 60 * kMsPerMinute;
constexpr int64_t kMsPerDay = 24 * kMsPerHour;
constexpr double kMaxTime = 1e8 * kMsPerDay;

// The calendar repeats itself, which stretches std::chrono's years to the range of time values.
constexpr int64_t kYearsPerCycle = 400;
constexpr int64_t kDaysPerCycle = 146097;

int64_t FloorDivide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

double FirstDayOfMonth(double year, double month) {
  if (!(std::fabs(year) <= 1e6 && std::fabs(month) <= 1e7)) return NAN;
  const int64_t months = static_cast<int64_t>(year) * 12 + static_cast<int64_t>(month);
  const int64_t cycles = FloorDivide(months, 12 * kYearsPerCycle);
  const auto rest = static_cast<int>(months - cycles * 12 * kYearsPerCycle);
  const chrono::sys_days first = chrono::year(rest / 12) / (rest % 12 + 1) / 1;
  return static_cast<double>(cycles * kDaysPerCycle + first.time_since_epoch().count());
}

}  // namespace

DateFields FieldsOfTime(double time) {
  const auto total = static_cast<int64_t>(time);
  const int64_t days = FloorDivide(total, kMsPerDay);
  const int64_t ms = total - days * kMsPerDay;
  const chrono::year_month_day date{chrono::sys_days(chrono::days(days % kDaysPerCycle))};
  const int64_t fields[] = {static_cast<int>(date.year()) + days / kDaysPerCycle * kYearsPerCycle,
                            static_cast<unsigned>(date.month()) - 1,
                            static_cast<unsigned>(date.day()),
                            ms / kMsPerHour,
                            ms / kMsPerMinute % 60,
                            ms / kMsPerSecond % 60,
                            ms % kMsPerSecond};
  DateFields result;
  std::copy_n(fields, result.size(), result.begin());
  return result;
}

int WeekdayOfTime(double time) {
  const chrono::days days(FloorDivide(static_cast<int64_t>(time), kMsPerDay));
  return static_cast<int>(chrono::weekday(chrono::sys_days(days)).c_encoding());
}

double TimeOfFields(const DateFields& fields) {
  const auto whole = [&fields](DateField field) { return std::trunc(fields[field]); };
  const double day = FirstDayOfMonth(whole(kYear), whole(kMonth)) + whole(kDay) - 1;
  const double time = whole(kHour) * kMsPerHour + whole(kMinute) * kMsPerMinute +
                      whole(kSecond) * kMsPerSecond + whole(kMillisecond);
  return day * kMsPerDay + time;
}

double ClipTime(double time) {
  return std::fabs(time) <= kMaxTime ? static_cast<double>(static_cast<int64_t>(time)) : NAN;
}

}  // namespace sandglass
