// Estimates of the memory that a container holds, besides its own size.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sandglass {

inline size_t HeldBytes(const std::string& text) {
  return text.capacity();
}

// Not counting what the items hold in turn.
template <typename T>
size_t HeldBytes(const std::vector<T>& items) {
  return items.capacity() * sizeof(T);
}

inline size_t HeldBytes(const std::vector<std::string>& texts) {
  size_t bytes = texts.capacity() * sizeof(std::string);
  for (const std::string& text : texts) bytes += HeldBytes(text);
  return bytes;
}

template <typename... Containers>
size_t TotalHeldBytes(const Containers&... containers) {
  return (HeldBytes(containers) + ...);
}

}  // namespace sandglass
