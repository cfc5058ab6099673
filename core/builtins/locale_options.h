// The `locales` and `options` arguments of the locale methods.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/vm/object.h"

namespace sandglass {

// Ends the run as `unsupported` unless `locales` means American English.
void RequireEnglish(Vm& vm, Value locales);

// Throws an internal Abort if `status`, a UErrorCode, is a failure.
void CheckIcuStatus(int status);

// One value that an option may have, and what it stands for in the caller's terms.
struct OptionChoice {
  std::string_view name;
  std::string_view meaning;
};

// Reading an option may run script. A value that JavaScript does not allow is a RangeError.
class LocaleOptions {
 public:
  LocaleOptions(Vm& vm, Value locales, Value options);

  Value Get(std::string_view name) const;
  // Each of these gives nothing for an option that is undefined.
  std::optional<bool> Flag(std::string_view name) const;
  std::optional<int> Integer(std::string_view name, int least, int most) const;
  std::optional<std::string> Text(std::string_view name) const;
  const OptionChoice* Choice(std::string_view name, std::span<const OptionChoice> choices) const;

  // The meaning of the choice, or of the first one by default.
  std::string_view Meaning(std::string_view name, std::span<const OptionChoice> choices) const;
  // Ends the run as `unsupported` unless the option is undefined or is `supported`.
  void RefuseUnless(std::string_view name, std::string_view supported = {}) const;

 private:
  [[noreturn]] void ThrowOutOfRange(std::string_view name, Value value,
                                    std::string_view allowed) const;

  Vm& vm_;
  Object* options_ = nullptr;
};

}  // namespace sandglass
