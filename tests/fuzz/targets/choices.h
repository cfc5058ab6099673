#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace sandglass::fuzz {

// Reads a fuzzer's bytes as a series of decisions. Once they run out, each takes its first option.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  bool exhausted() const { return bytes_.empty(); }

  size_t Below(size_t limit) {
    size_t number = 0;
    for (size_t range = 1; range < limit; range <<= 8) number = number << 8 | NextByte();
    return number % limit;
  }
  bool OneIn(size_t odds) { return Below(odds) == odds - 1; }
  template <typename Options>
  auto Among(const Options& options) {
    return std::data(options)[Below(std::size(options))];
  }
  // Mostly small, and sometimes at the edge of a type.
  uint64_t Number() {
    constexpr uint64_t kEdges[] = {INT32_MAX,         UINT32_MAX, uint64_t{1} << 32,
                                   uint64_t{1} << 53, INT64_MAX,  uint64_t{1} << 63,
                                   UINT64_MAX};
    if (OneIn(8)) return Among(kEdges);
    return Below(OneIn(4) ? 1000 : 6);
  }
  std::string_view Bytes(size_t most) {
    const size_t count = Below(most + 1);
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

 private:
  uint8_t NextByte() {
    if (bytes_.empty()) return 0;
    const char byte = bytes_.front();
    bytes_.remove_prefix(1);
    return byte;
  }

  std::string_view bytes_;
};

}  // namespace sandglass::fuzz
