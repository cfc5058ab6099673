#include "core/base/patterns.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace sandglass {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
constexpr size_t kComparedBytesPerStep = 8;
constexpr size_t kStepsPerSearch = 16;
constexpr size_t kStepsPerSearchedByte = 4;

size_t StepsToCompare(std::string_view text) {
  return kStepsPerComparison + text.size() / kComparedBytesPerStep;
}

// Removes `text` up to the end of the first `piece` in it. False if there is none.
bool SkipThrough(std::string_view piece, std::string_view& text, StepBudget& budget) {
  if (!budget.Spend(kStepsPerSearch + kStepsPerSearchedByte * text.size())) return false;
  if (piece.empty()) return true;
  if (piece.size() > text.size()) return false;
  // Unlike string_view::find, this takes linear time.
  const void* found = memmem(text.data(), text.size(), piece.data(), piece.size());
  if (found == nullptr) return false;
  text.remove_prefix(static_cast<const char*>(found) - text.data() + piece.size());
  return true;
}

std::vector<std::string> InLowerCase(std::vector<std::string> texts) {
  for (std::string& text : texts) absl::AsciiStrToLower(&text);
  return texts;
}

}  // namespace

bool MatchesPattern(std::string_view pattern, std::string_view text, StepBudget& budget) {
  if (!budget.Spend(StepsToCompare(pattern))) return false;
  size_t star = pattern.find('*');
  if (star == kNotFound) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  // Taking each piece between two stars at its first occurrence leaves the most room for the rest.
  while ((star = pattern.find('*')) != kNotFound) {
    if (!SkipThrough(pattern.substr(0, star), text, budget)) return false;
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

bool MatchesPattern(std::string_view pattern, std::string_view text) {
  StepBudget unlimited(SIZE_MAX);
  return MatchesPattern(pattern, text, unlimited);
}

NamePatterns::NamePatterns(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {
  const auto is_exact = [](const std::string& pattern) { return pattern.find('*') == kNotFound; };
  const auto exact_end = std::partition(patterns_.begin(), patterns_.end(), is_exact);
  std::sort(patterns_.begin(), exact_end);
  exact_count_ = exact_end - patterns_.begin();
}

bool NamePatterns::Match(std::string_view name, StepBudget& budget) const {
  if (!budget.Spend(std::bit_width(exact_count_) * StepsToCompare(name))) return false;
  const auto exact_end = patterns_.begin() + static_cast<ptrdiff_t>(exact_count_);
  if (std::binary_search(patterns_.begin(), exact_end, name)) return true;
  for (auto pattern = exact_end; pattern != patterns_.end() && !budget.exhausted(); ++pattern) {
    if (MatchesPattern(*pattern, name, budget)) return true;
  }
  return false;
}

HostPatterns::HostPatterns(std::vector<std::string> patterns)
    : names_(InLowerCase(std::move(patterns))) {}

bool HostPatterns::Match(std::string_view host, StepBudget& budget) const {
  while (!names_.Match(host, budget)) {
    const size_t dot = host.find('.');
    if (dot == kNotFound || !budget.Spend(kStepsPerComparison)) return false;
    host.remove_prefix(dot + 1);
  }
  return true;
}

}  // namespace sandglass
