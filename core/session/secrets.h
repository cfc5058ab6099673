#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/policy.h"
#include "core/vm/value.h"

namespace sandglass {

class Vm;

inline constexpr std::string_view kRedacted = "[redacted]";

// The strings, numbers and long keys in a run's secret arguments, in each way that they might be
// printed.
class Secrets {
 public:
  // `arguments` is as it was parsed. Ends the run as `limit` if the secrets are too large. False
  // if a policy that is not a standing one names a secret that is not among them.
  bool Collect(Vm& vm, std::span<const std::shared_ptr<const Policy>> policies, Value arguments);

  // Whether any argument is secret, even one that holds nothing to search for.
  bool present() const { return present_; }
  // `text` with each secret replaced. This finds copies, and not what was computed from them.
  // With a Vm, it gives way as long_work.h describes.
  std::string Redact(std::string_view text, Vm* vm = nullptr) const;
  // The same, and pays fuel for it.
  std::string PayAndRedact(Vm& vm, std::string_view text) const;
  // Pays for what PrefixOfWholeSecrets will do for one call's arguments and reply.
  void PayForPreviews(Vm& vm) const;
  // As Utf8Prefix, but it ends before a secret that the cut would divide, which Redact would miss.
  std::string_view PrefixOfWholeSecrets(std::string_view text, size_t max_bytes) const;

 private:
  void AddScalar(Vm& vm, Value value);
  bool Knows(std::string_view text) const;
  void AddSpelling(std::string_view text);

  std::vector<std::string> spellings_;
  size_t scalars_ = 0;
  size_t bytes_ = 0;
  bool present_ = false;
};

// Ends the run unless the fields of SandScript's `args` pass Policy::CheckSecretNames.
void CheckSecretNames(std::span<const std::shared_ptr<const Policy>> policies,
                      std::string_view args_json);

}  // namespace sandglass
