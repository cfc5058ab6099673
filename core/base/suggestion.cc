#include "core/base/suggestion.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace sandglass {
namespace {

constexpr size_t kMaxNameBytes = 100;
constexpr size_t kMaxEdits = 3;

char Lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

// How many insertions, deletions, replacements and swaps of neighbours turn one into the other.
size_t EditDistance(std::string_view a, std::string_view b) {
  using Row = std::array<size_t, kMaxNameBytes + kMaxEdits + 1>;
  std::array<Row, 3> rows;
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    Row& row = rows[i % 3];
    const Row& above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replacement = Lower(a[i - 1]) == Lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replacement});
      if (i > 1 && j > 1 && Lower(a[i - 1]) == Lower(b[j - 2]) &&
          Lower(a[i - 2]) == Lower(b[j - 1])) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

// A third of the part of `name` from the first segment that differs.
size_t AllowedEdits(std::string_view name, std::string_view candidate) {
  const size_t common =
      std::mismatch(name.begin(), name.end(), candidate.begin(), candidate.end()).first -
      name.begin();
  const size_t dot = name.substr(0, common).rfind('.');
  return std::min((name.size() - (dot == std::string_view::npos ? 0 : dot + 1)) / 3, kMaxEdits);
}

}  // namespace

std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > kMaxNameBytes) return {};
  std::string_view best;
  size_t fewest_edits = kMaxEdits + 1;
  for (const std::string_view candidate : candidates) {
    const size_t allowed = AllowedEdits(name, candidate);
    if (candidate.size() > name.size() + allowed || name.size() > candidate.size() + allowed)
      continue;
    const size_t edits = EditDistance(name, candidate);
    if (edits <= allowed && edits < fewest_edits && candidate != name) {
      best = candidate;
      fewest_edits = edits;
    }
  }
  return best.empty() ? std::string() : " Did you mean " + std::string(best) + "?";
}

}  // namespace sandglass
