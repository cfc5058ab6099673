#pragma once

#include <string>

#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

// `"string"`, `{"field":T}` or `[T]`.
void AppendTypeJson(const Type& type, const TextTable& texts, std::string& out);

}  // namespace sandglass::safescript
