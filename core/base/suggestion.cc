#include "core/base/suggestion.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace sandglass {
namespace {

constexpr size_t kMaxNameBytes = 100;
constexpr size_t kMaxEdits = 3;

bool AreAlike(char a, char b) {
  return absl::ascii_tolower(a) == absl::ascii_tolower(b);
}

// How many insertions, deletions, replacements and swaps of neighbours turn one into the other; or
// any number over `limit`, if it takes more. It fills only the band along the diagonal.
size_t EditDistance(std::string_view a, std::string_view b, size_t limit) {
  const size_t too_many = limit + 1;
  if (a.size() > b.size() + limit || b.size() > a.size() + limit) return too_many;
  using Row = std::array<size_t, kMaxNameBytes + kMaxEdits + 2>;
  std::array<Row, 3> rows;
  std::iota(rows[0].begin(), rows[0].begin() + too_many + 1, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    Row& row = rows[i % 3];
    const Row& above = rows[(i - 1) % 3];
    const size_t first = i > limit ? i - limit : 1;
    const size_t last = std::min(b.size(), i + limit);
    row[first - 1] = i;
    row[last + 1] = too_many;
    size_t fewest = i;
    for (size_t j = first; j <= last; ++j) {
      const size_t replacement = AreAlike(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replacement});
      if (i > 1 && j > 1 && AreAlike(a[i - 1], b[j - 2]) && AreAlike(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
      fewest = std::min(fewest, row[j]);
    }
    if (fewest > limit) return too_many;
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
    const size_t edits = EditDistance(name, candidate, allowed);
    if (edits <= allowed && edits < fewest_edits && candidate != name) {
      best = candidate;
      fewest_edits = edits;
    }
  }
  return best.empty() ? std::string() : " Did you mean " + std::string(best) + "?";
}

}  // namespace sandglass
