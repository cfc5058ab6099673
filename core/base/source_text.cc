#include "core/base/source_text.h"

#include <algorithm>
#include <utility>

#include "core/base/utf8.h"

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

std::string_view Utf8Prefix(std::string_view text, size_t max_bytes) {
  size_t length = std::min(text.size(), max_bytes);
  while (length > 0 && length < text.size() && IsContinuationByte(text[length])) --length;
  return text.substr(0, length);
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

Failure FailureAt(ErrorCode code, std::string message, std::string_view source, uint32_t offset) {
  return {.code = code,
          .message = std::move(message),
          .location = Locate(source, offset),
          .source_line = std::string(Utf8Prefix(LineAt(source, offset), kMaxQuotedLineBytes))};
}

}  // namespace sandglass
