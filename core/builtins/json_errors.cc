#include "core/builtins/json_errors.h"

#include <string>

#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kContextUnits = 10;
// What values other than strings become when they are passed by mistake.
constexpr std::string_view kConvertedValues[] = {"undefined", "NaN", "Infinity", "[object Object]"};

std::string QuoteAround(StringView text, size_t position) {
  if (text.length() <= 2 * kContextUnits) return '"' + text.ToUtf8() + '"';
  const bool cuts_start = position >= kContextUnits;
  const bool cuts_end = position < text.length() - kContextUnits;
  const StringView shown = text.Slice(cuts_start ? position - kContextUnits : 0,
                                      cuts_end ? position + kContextUnits : text.length());
  return (cuts_start ? "...\"" : "\"") + shown.ToUtf8() + (cuts_end ? "\"..." : "\"");
}

Value RaiseSyntaxError(Vm& vm, std::string_view message) {
  return RaiseError(vm, Intrinsic::kSyntaxError, message);
}

}  // namespace

Value JsonFault::Raise(Vm& vm, std::string_view problem) const {
  size_t line = 1;
  size_t line_begin = 0;
  for (size_t i = 0; i < position; ++i) {
    if (i % 8 == 0) vm.Charge(1);
    if (text[i] != '\n' && text[i] != '\r') continue;
    const bool ends_crlf = text[i] == '\n' && i > 0 && text[i - 1] == '\r';
    if (!ends_crlf) ++line;
    line_begin = i + 1;
  }
  return RaiseSyntaxError(vm, std::string(problem) + " at position " + std::to_string(position) +
                                  " (line " + std::to_string(line) + " column " +
                                  std::to_string(position - line_begin + 1) + ")");
}

Value JsonFault::RaiseUnexpectedToken(Vm& vm) const {
  if (position == text.length()) return RaiseSyntaxError(vm, "Unexpected end of JSON input");
  const char16_t unit = text[position];
  if (unit == '"') return Raise(vm, "Unexpected string in JSON");
  if (unit == '-' || (unit >= '0' && unit <= '9')) return Raise(vm, "Unexpected number in JSON");
  if (encoding == JsonEncoding::kUtf8) return Raise(vm, "Unexpected token in JSON");
  const std::string verdict = QuoteAround(text, position) + " is not valid JSON";
  for (const std::string_view converted : kConvertedValues) {
    if (text == StringView::Latin1(converted)) return RaiseSyntaxError(vm, verdict);
  }
  const std::string token = text.Slice(position, position + 1).ToUtf8();
  return RaiseSyntaxError(vm, "Unexpected token '" + token + "', " + verdict);
}

}  // namespace sandglass
