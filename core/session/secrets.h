#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/policy.h"

namespace sandglass {

inline constexpr std::string_view kRedacted = "[redacted]";

// The values of a run's secret arguments, as they might be printed.
class Secrets {
 public:
  Secrets() = default;
  Secrets(std::span<const std::shared_ptr<const Policy>> policies, std::string_view args_json);

  bool empty() const { return spellings_.empty(); }
  size_t spelling_count() const { return spellings_.size(); }
  // `text` with each secret replaced. This finds copies, and not what was computed from them.
  std::string Redact(std::string_view text) const;

 private:
  void AddScalarsOf(std::string_view json);

  std::vector<std::string> spellings_;
};

}  // namespace sandglass
