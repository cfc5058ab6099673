// Patterns of names, in which `*` stands for any run of characters.
//
// Matching pays a budget first, in steps of about a nanosecond. Once that has run out nothing
// matches, so look at the budget before trusting a "no".

#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/step_budget.h"

namespace sandglass {

// What comparing two names costs, besides their bytes.
inline constexpr size_t kStepsPerComparison = 8;

bool MatchesPattern(std::string_view pattern, std::string_view text, StepBudget& budget);
// With no budget: for a short text, where the patterns are the operator's or are each tried once.
bool MatchesPattern(std::string_view pattern, std::string_view text);

// A set of patterns. Those without a star are looked up, so they may be many.
class NamePatterns {
 public:
  NamePatterns() = default;
  NamePatterns(std::vector<std::string> patterns);
  NamePatterns(std::initializer_list<std::string> patterns)
      : NamePatterns(std::vector<std::string>(patterns)) {}

  bool operator==(const NamePatterns&) const = default;
  bool Match(std::string_view name, StepBudget& budget) const;
  const std::vector<std::string>& all() const { return patterns_; }

 private:
  std::vector<std::string> patterns_;  // Those without a star come first, sorted.
  size_t exact_count_ = 0;
};

// The same for hosts, whose patterns may be written in any case. A request to a declared host may
// name any subdomain of it, so a pattern that matches one matches them all.
class HostPatterns {
 public:
  HostPatterns() = default;
  HostPatterns(std::vector<std::string> patterns);
  HostPatterns(std::initializer_list<std::string> patterns)
      : HostPatterns(std::vector<std::string>(patterns)) {}

  bool operator==(const HostPatterns&) const = default;
  // `host` is in lower case, as in a signature.
  bool Match(std::string_view host, StepBudget& budget) const;
  const std::vector<std::string>& all() const { return names_.all(); }

 private:
  NamePatterns names_;
};

}  // namespace sandglass
