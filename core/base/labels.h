// How signatures and policies spell their sources and sinks.

#pragma once

#include <string_view>

namespace sandglass {

inline constexpr std::string_view kParamPrefix = "param:";
inline constexpr std::string_view kHostPrefix = "host:";
inline constexpr std::string_view kToolPrefix = "tool:";
inline constexpr std::string_view kEnvPrefix = "env:";
inline constexpr std::string_view kReturnLabel = "return";

// The names that follow kEnvPrefix.
inline constexpr std::string_view kClockName = "timestamp";
inline constexpr std::string_view kRandomnessName = "randomBytes";

inline std::string_view WithoutPrefix(std::string_view label) {
  return label.substr(label.find(':') + 1);
}

}  // namespace sandglass
