#include "core/builtins/locale_options.h"

#include <unicode/utypes.h>

#include <algorithm>

#include "core/builtins/array_like.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// No option or locale that is supported has a longer name.
constexpr size_t kMaxTextUnits = 64;

constexpr OptionChoice kLocaleMatchers[] = {{"best fit", ""}, {"lookup", ""}};

bool EqualsIgnoringCase(StringView text, std::string_view lower) {
  if (text.length() != lower.size()) return false;
  for (size_t i = 0; i < lower.size(); ++i) {
    const bool upper = text[i] >= 'A' && text[i] <= 'Z';
    if ((upper ? text[i] | 0x20 : text[i]) != lower[i]) return false;
  }
  return true;
}

}  // namespace

void RequireEnglish(Vm& vm, Value locales) {
  if (locales.IsUndefined()) return;
  if (!locales.IsString()) {
    // Of a list, the first counts.
    const ArrayLike list(vm, locales);
    if (list.length() == 0) return;
    locales = ToString(vm, list.Get(0));
  }
  const StringView tag = locales.AsString()->View(vm);
  for (const std::string_view english : {"en-us", "en", "default"}) {
    if (EqualsIgnoringCase(tag, english)) return;
  }
  RefuseUnsupported("the locale " + Describe(vm, locales), "use \"en-US\"");
}

void CheckIcuStatus(int status) {
  const auto code = static_cast<UErrorCode>(status);
  if (U_FAILURE(code)) throw Abort{ErrorCode::kInternal, std::string("ICU: ") + u_errorName(code)};
}

LocaleOptions::LocaleOptions(Vm& vm, Value locales, Value options) : vm_(vm) {
  RequireEnglish(vm, locales);
  if (!options.IsUndefined()) options_ = ToObject(vm, options);
  Choice("localeMatcher", kLocaleMatchers);  // Only checked: there is one locale to match.
}

Value LocaleOptions::Get(std::string_view name) const {
  if (options_ == nullptr) return {};
  vm_.Charge(1);
  const Shape* shape = options_->shape();
  if (!shape->is_plain() || shape->prototype != vm_.realm()[Intrinsic::kObject].prototype) {
    return options_->Get(vm_, vm_.Key(name));
  }
  // Comparing a literal's few keys is quicker than hashing the name.
  for (uint32_t slot = 0; slot < shape->count(); ++slot) {
    const StringView key = shape->KeyAt(slot).AsString()->FlatView();
    if (key.length() == name.size() && key == StringView::Latin1(name)) {
      return options_->slots()[slot];
    }
  }
  return {};
}

std::optional<bool> LocaleOptions::Flag(std::string_view name) const {
  const Value value = Get(name);
  return value.IsUndefined() ? std::nullopt : std::optional(ToBoolean(value));
}

std::optional<int> LocaleOptions::Integer(std::string_view name, int least, int most) const {
  const Value value = Get(name);
  if (value.IsUndefined()) return std::nullopt;
  const double number = ToNumber(vm_, value);
  if (number >= least && number <= most) return static_cast<int>(number);
  ThrowOutOfRange(name, value, std::to_string(least) + " to " + std::to_string(most));
}

std::optional<std::string> LocaleOptions::Text(std::string_view name) const {
  const Value value = Get(name);
  if (value.IsUndefined()) return std::nullopt;
  const StringView text = ToString(vm_, value)->View(vm_);
  return text.Slice(0, std::min<size_t>(text.length(), kMaxTextUnits)).ToUtf8();
}

const OptionChoice* LocaleOptions::Choice(std::string_view name,
                                          std::span<const OptionChoice> choices) const {
  const Value value = Get(name);
  if (value.IsUndefined()) return nullptr;
  String* text = ToString(vm_, value);
  for (const OptionChoice& choice : choices) {
    if (text->View(vm_) == StringView::Latin1(choice.name)) return &choice;
  }
  std::string allowed;
  for (const OptionChoice& choice : choices) {
    allowed.append(allowed.empty() ? "one of " : ", ").append(choice.name);
  }
  ThrowOutOfRange(name, text, allowed);
}

std::string_view LocaleOptions::Meaning(std::string_view name,
                                        std::span<const OptionChoice> choices) const {
  const OptionChoice* choice = Choice(name, choices);
  return (choice != nullptr ? *choice : choices.front()).meaning;
}

void LocaleOptions::RefuseUnless(std::string_view name, std::string_view supported) const {
  const std::optional<std::string> text = Text(name);
  if (!text || (!supported.empty() && *text == supported)) return;
  RefuseUnsupported("the option " + std::string(name) + ": \"" + *text + "\"", "leave it out");
}

void LocaleOptions::ThrowOutOfRange(std::string_view name, Value value,
                                    std::string_view allowed) const {
  ThrowRangeError(vm_, "Value " + Describe(vm_, value) + " is out of range for the option " +
                           std::string(name) + ": use " + std::string(allowed));
}

}  // namespace sandglass
