#include "core/sandscript/source_code.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <string>

#include "core/base/source_text.h"
#include "core/sandscript/compile_error.h"

namespace sandglass::sandscript {
namespace {

constexpr std::string_view kBlank = " \t\r\n";
constexpr size_t kNotFound = std::string_view::npos;

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
  return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

bool NamesTypeScript(std::string_view info) {
  const std::string language(info.substr(0, info.find_first_of(kBlank)));
  return absl::EqualsIgnoreCase(language, "ts") || absl::EqualsIgnoreCase(language, "typescript");
}

// The offset of the first line from `start` on that is nothing but `fence`, or a longer one.
size_t FindClosingLine(std::string_view source, size_t start, std::string_view fence) {
  while (start < source.size()) {
    const size_t end = std::min(source.find_first_of("\r\n", start), source.size());
    const std::string_view line = Trim(source.substr(start, end - start));
    if (line.starts_with(fence) && line.find_first_not_of(fence[0]) == kNotFound) return start;
    start = end + 1;
  }
  return kNotFound;
}

// Code may start with tildes too, but cannot end with them.
bool OpensFence(std::string_view text) {
  return text.starts_with("```") || (text.starts_with("~~~") && Trim(text).ends_with("~~~"));
}

SourceCode ReadFence(std::string_view source, size_t opening) {
  const size_t info = std::min(source.find_first_not_of(source[opening], opening), source.size());
  const std::string_view fence = source.substr(opening, info - opening);
  const size_t start = std::min(source.find_first_of("\r\n", info), source.size());
  const size_t closing = FindClosingLine(source, start, fence);
  if (closing == kNotFound) {
    SyntaxError(opening, {"This code fence is never closed. End it with a line of ", fence, "."});
  }
  const size_t rest = source.find_first_not_of(kBlank, source.find_first_of("\r\n", closing));
  if (rest != kNotFound) {
    SyntaxError(rest, "Text follows the code fence. Send one fence, or the code alone.");
  }
  return {.text = source.substr(0, closing),
          .start = static_cast<uint32_t>(start),
          .typescript = NamesTypeScript(Trim(source.substr(info, start - info)))};
}

}  // namespace

SourceCode FindCode(std::string_view source) {
  const size_t start = source.size() - WithoutByteOrderMark(source).size();
  const size_t first = source.find_first_not_of(kBlank, start);
  if (first != kNotFound && OpensFence(source.substr(first))) return ReadFence(source, first);
  return {.text = source, .start = static_cast<uint32_t>(start)};
}

}  // namespace sandglass::sandscript
