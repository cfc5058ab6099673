#include <string>

#include "core/regexp/regexp.h"

namespace sandglass::regexp {

Result<Flags> ParseFlags(std::string_view letters) {
  constexpr unsigned kUnicodeSets = 1 << kFlagLetters.size();
  unsigned flags = 0;
  bool valid = true;
  for (size_t i = 0; valid && i < letters.size(); ++i) {
    const size_t index = letters[i] == 'v' ? kFlagLetters.size() : kFlagLetters.find(letters[i]);
    valid = index != std::string_view::npos && (flags & (1 << index)) == 0;
    if (valid) flags |= 1 << index;
  }
  if (!valid || ((flags & kUnicodeSets) && (flags & kUnicode))) {
    return Failure{.code = ErrorCode::kSyntax,
                   .message = "Invalid regular expression flags: use each of " +
                              std::string(kFlagLetters) + " at most once"};
  }
  if (flags & kUnicodeSets) {
    return Failure{.code = ErrorCode::kUnsupported,
                   .message = "The regular expression flag v is not supported: use the flag u"};
  }
  return static_cast<Flags>(flags);
}

}  // namespace sandglass::regexp
