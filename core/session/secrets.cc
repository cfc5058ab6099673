#include "core/session/secrets.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/base/json_text.h"
#include "core/base/source_text.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/long_work.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kMaxScalars = 1000;
constexpr size_t kMaxBytes = size_t{1} << 20;
// A shorter key is taken for the name of a field, which would be hidden in every line that has it.
constexpr size_t kMinSecretKeyLength = 16;
constexpr size_t kBytesPerPiece = size_t{1} << 16;
constexpr size_t kBytesPerSearch = 16;  // What starting one costs.
constexpr size_t kPreviewFuelPerSpelling = 20;
// Text that matches a secret this far past a cut is taken for it.
constexpr size_t kBytesComparedPastCut = 64;

std::string EscapedForJson(std::string_view text) {
  const std::string quoted = QuoteJson(text);
  return quoted.substr(1, quoted.size() - 2);
}

[[noreturn]] void RefuseSize() {
  throw Abort{ErrorCode::kLimit,
              "The secret arguments are too large to be kept out of logs: they may hold " +
                  std::to_string(kMaxScalars) + " strings, numbers and long keys, in " +
                  std::to_string(kMaxBytes) + " bytes."};
}

}  // namespace

bool Secrets::Collect(Vm& vm, std::span<const std::shared_ptr<const Policy>> policies,
                      Value arguments) {
  bool found_all = true;
  ValueList pending(vm);
  for (const auto& policy : policies) {
    for (const Secret& secret : policy->secrets) {
      const auto field = arguments.IsObject()
                             ? arguments.AsObject()->GetOwnProperty(vm, vm.Key(secret.parameter))
                             : std::nullopt;
      if (field) pending.Push(field->value);
      found_all &= field || policy->is_standing;
    }
  }
  present_ |= !pending.empty();
  while (!pending.empty()) {
    const Value value = pending.Pop();
    vm.Charge(1);
    if (!value.IsObject()) {
      AddScalar(vm, value);
      continue;
    }
    ValueList keys(vm);
    value.AsObject()->OwnKeys(vm, keys, KeyFilter::kEnumerableStrings);
    for (const Value key : keys) {
      vm.Charge(1);
      if (key.IsString() && key.AsString()->length() >= kMinSecretKeyLength) pending.Push(key);
      pending.Push(value.AsObject()->Get(vm, PropertyKey::FromRaw(key)));
    }
  }
  return found_all;
}

void CheckSecretNames(std::span<const std::shared_ptr<const Policy>> policies,
                      std::string_view args_json) {
  const Result<JsonMembers> fields = JsonMembers::Of(args_json);
  std::vector<std::string_view> names;
  if (fields.ok()) {
    for (const auto& [name, json] : *fields) names.push_back(name);
  } else {
    names.emplace_back();  // A string or an array is one parameter, which has no name.
  }
  for (const auto& policy : policies) {
    if (const auto refusal = policy->CheckSecretNames(names)) {
      throw Abort{refusal->code, refusal->message};
    }
  }
}

void Secrets::AddScalar(Vm& vm, Value value) {
  if (value.IsNull() || value.IsBool()) return;
  vm.ChargeElements(spellings_.size());
  const std::string text = ToString(vm, value)->ToUtf8(vm);
  if (text.empty()) return;
  if (!Knows(text)) {
    ++scalars_;
    bytes_ += text.size();
  }
  if (scalars_ > kMaxScalars || bytes_ > kMaxBytes) RefuseSize();
  AddSpelling(text);
  if (!value.IsString()) return;
  const std::string escaped = EscapedForJson(text);
  AddSpelling(escaped);
  AddSpelling(EscapedForJson(escaped));  // As in the JSON of a request whose body is JSON.
}

bool Secrets::Knows(std::string_view text) const {
  return std::find(spellings_.begin(), spellings_.end(), text) != spellings_.end();
}

void Secrets::AddSpelling(std::string_view text) {
  if (Knows(text)) return;
  spellings_.emplace_back(text);
  // A text may be redacted twice, and the second time must leave the marks whole.
  if (kRedacted.find(text) != std::string_view::npos) AddSpelling(kRedacted);
}

std::string Secrets::PayAndRedact(Vm& vm, std::string_view text) const {
  vm.ChargeElements((text.size() + kBytesPerSearch) * spellings_.size());
  return Redact(text, &vm);
}

void Secrets::PayForPreviews(Vm& vm) const {
  vm.Charge(kPreviewFuelPerSpelling * spellings_.size());
}

std::string_view Secrets::PrefixOfWholeSecrets(std::string_view text, size_t max_bytes) const {
  size_t end = Utf8Prefix(text, max_bytes).size();
  if (end == text.size() || spellings_.empty()) return text.substr(0, end);
  // Going backwards, a secret that overlaps the one just left out is left out too.
  for (size_t start = end; start-- > 0;) {
    const auto is_divided = [&](std::string_view spelling) {
      const std::string_view compared = spelling.substr(0, end - start + kBytesComparedPastCut);
      return start + spelling.size() > end && text.substr(start).starts_with(compared);
    };
    if (std::any_of(spellings_.begin(), spellings_.end(), is_divided)) end = start;
  }
  return text.substr(0, end);
}

std::string Secrets::Redact(std::string_view text, Vm* vm) const {
  std::optional<Pacer> pacer;
  if (vm != nullptr) pacer.emplace(*vm, kBytesPerPiece);
  // Marking first keeps one secret from hiding part of another that overlaps it.
  std::vector<bool> hidden(text.size());
  for (const std::string& spelling : spellings_) {
    for (size_t from = 0; from < text.size();) {
      const size_t starts = std::max(kBytesPerPiece, spelling.size());
      const std::string_view piece = text.substr(from, starts + spelling.size() - 1);
      const auto* found = static_cast<const char*>(
          memmem(piece.data(), piece.size(), spelling.data(), spelling.size()));
      const size_t passed = found ? found - piece.data() + spelling.size() : starts;
      if (found) std::fill_n(hidden.begin() + (found - text.data()), spelling.size(), true);
      if (pacer) pacer->Count(std::min(passed, piece.size()) + kBytesPerSearch);
      from += passed;
    }
  }
  std::string redacted;
  // The most that it can come to, so that it is never moved. Only what is written is touched.
  if (text.size() > kBytesPerPiece)
    redacted.reserve((text.size() / 2 + 1) * (kRedacted.size() + 1));
  for (size_t i = 0; i < text.size(); ++i) {
    if (pacer) pacer->Count();
    if (!hidden[i]) {
      redacted += text[i];
    } else if (i == 0 || !hidden[i - 1]) {
      redacted += kRedacted;
    }
  }
  return redacted;
}

}  // namespace sandglass
