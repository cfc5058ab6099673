#include "core/base/source_text.h"

#include <algorithm>
#include <utility>

namespace sandglass {
namespace {

constexpr size_t kMaxQuotedLineBytes = 1000;

bool IsContinuationByte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace

SourceLocation Locate(std::string_view source, uint32_t offset) {
  SourceLocation location{.line = 1, .column = 1};
  const size_t end = std::min<size_t>(offset, source.size());
  for (size_t i = 0; i < end; ++i) {
    if (source[i] == '\r' && source.substr(i).starts_with("\r\n")) continue;
    if (source[i] == '\n' || source[i] == '\r') {
      ++location.line;
      location.column = 1;
    } else if (!IsContinuationByte(source[i])) {
      ++location.column;
    }
  }
  return location;
}

std::string_view LineAt(std::string_view source, uint32_t offset) {
  const size_t previous_ending = source.substr(0, offset).find_last_of("\r\n");
  if (previous_ending != std::string_view::npos) source.remove_prefix(previous_ending + 1);
  return source.substr(0, source.find_first_of("\r\n"));
}

Failure FailureAt(ErrorCode code, std::string message, std::string_view source, uint32_t offset) {
  const std::string_view line = LineAt(source, offset);
  size_t length = std::min(line.size(), kMaxQuotedLineBytes);
  while (length > 0 && length < line.size() && IsContinuationByte(line[length])) --length;
  return {.code = code,
          .message = std::move(message),
          .location = Locate(source, offset),
          .source_line = std::string(line.substr(0, length))};
}

}  // namespace sandglass
