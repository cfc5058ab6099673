#include "core/session/report_text.h"

#include <algorithm>

#include "core/base/source_text.h"

namespace sandglass {

std::string CutText(std::string_view text, size_t max_bytes) {
  std::string kept(Utf8Prefix(text, max_bytes));
  if (kept.size() < text.size()) kept += kCutMark;
  return kept;
}

std::string CutName(const String* name) {
  const StringView whole = name->FlatView();
  // Each unit takes at least a byte, so this is past the limit if the whole is.
  const size_t units = std::min<size_t>(whole.length(), kMaxShownNameBytes + 1);
  return CutText(whole.Slice(0, units).ToUtf8(), kMaxShownNameBytes);
}

}  // namespace sandglass
