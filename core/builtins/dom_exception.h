#pragma once

#include <string_view>

namespace sandglass {

class Vm;

// `name` is one such as "DataCloneError"; `message` is UTF-8.
[[noreturn]] void ThrowDomException(Vm& vm, std::string_view name, std::string_view message);

}  // namespace sandglass
