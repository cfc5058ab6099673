// The proleptic Gregorian calendar, in UTC. A time value is a whole number of milliseconds since
// 1970, at most 100 million days either way; or NaN.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sandglass {

inline constexpr std::string_view kMonthNames[] = {"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
inline constexpr std::string_view kWeekdayNames[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                     "Thursday", "Friday", "Saturday"};

// In the order of the Date constructor's arguments. Months count from 0, and days from 1.
enum DateField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond, kMillisecond };
using DateFields = std::array<double, kMillisecond + 1>;

// These two require that `time` is not NaN.
DateFields FieldsOfTime(double time);
int WeekdayOfTime(double time);

// Fields beyond their range carry over. The result may not be a time value: see ClipTime.
double TimeOfFields(const DateFields& fields);
// The time value for any number.
double ClipTime(double time);

}  // namespace sandglass
