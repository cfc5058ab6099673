#include "core/base/line_endings.h"

#include "core/base/source_text.h"

namespace sandglass {

std::string AsUnixText(std::string_view text) {
  text = WithoutByteOrderMark(text);
  std::string unix_text;
  unix_text.reserve(text.size());
  for (size_t end = text.find('\r'); end != text.npos; end = text.find('\r')) {
    unix_text.append(text.substr(0, end)).push_back('\n');
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  unix_text.append(text);
  return unix_text;
}

}  // namespace sandglass
