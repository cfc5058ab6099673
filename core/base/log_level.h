#pragma once

#include <cstdint>

namespace sandglass {

// Which of `console`'s methods wrote a log line.
enum class LogLevel : uint8_t { kLog, kInfo, kWarn, kError, kDebug };

}  // namespace sandglass
