#include "core/base/closest_name.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>

namespace sandglass {
namespace {

constexpr size_t kMaxNameBytes = 64;

char Lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

// How many letters must be added, dropped or changed, ignoring case.
size_t EditDistance(std::string_view from, std::string_view to) {
  std::array<size_t, kMaxNameBytes + 1> row;
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= to.size(); ++i) {
      const size_t changed = diagonal + (Lower(letter) == Lower(to[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row[to.size()];
}

}  // namespace

std::string_view ClosestName(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > kMaxNameBytes) return {};
  std::string_view closest;
  size_t too_far = std::min<size_t>((name.size() + 1) / 3, 3) + 1;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() > kMaxNameBytes) continue;
    const size_t distance = EditDistance(name, candidate);
    if (distance < too_far) {
      too_far = distance;
      closest = candidate;
    }
  }
  return closest;
}

}  // namespace sandglass
