// The fields of compiled code that a program can outgrow. Every number that goes into one passes
// through Encode, so that none can wrap.

#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace sandglass {

template <typename Field>
struct Encoding {
  std::string_view capacity;  // For the message.
};

inline constexpr Encoding<uint16_t> kRegisterEncoding = {"65,535 variables and temporaries"};
inline constexpr Encoding<uint16_t> kCaptureEncoding = {"65,536 captured variables"};
inline constexpr Encoding<uint16_t> kOperandCountEncoding = {"65,535 operands in one operation"};
inline constexpr Encoding<uint32_t> kCacheOffsetEncoding = {"4 GiB of property caches"};
inline constexpr Encoding<int32_t> kCodeOffsetEncoding = {"4 GiB of code"};
inline constexpr Encoding<int32_t> kFuelEncoding = {"2^31 units of fuel to run once through"};

// Throws Abort with the code `limit`.
[[noreturn]] void RefuseToEncode(std::string_view capacity);

template <typename Field>
Field Encode(Encoding<Field> encoding, uint64_t number) {
  if (number > uint64_t{std::numeric_limits<Field>::max()}) RefuseToEncode(encoding.capacity);
  return static_cast<Field>(number);
}

}  // namespace sandglass
