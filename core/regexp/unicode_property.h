// The properties that \p{...} can name. They are looked up in ICU as the text is matched, so
// naming one costs no table.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sandglass::regexp {

struct UnicodeProperty {
  enum class Kind : uint32_t { kBelow, kBinary, kCategories, kScript, kScriptExtensions };

  // `expression` is what stands between the braces. Names must be spelled exactly.
  static std::optional<UnicodeProperty> Find(const std::string& expression);

  bool Contains(char32_t character) const;

  Kind kind;
  uint32_t value;
  uint32_t negated = false;
};

}  // namespace sandglass::regexp
