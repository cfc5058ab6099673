#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sandglass {

// " Did you mean X?", naming the first of the candidates that `name` is most likely a slip for; or
// empty if none is close. Case is ignored, and only the parts that differ count, so that dotted
// paths with a long common start are not taken to be alike.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace sandglass
