#include "core/session/advice.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/suggestion.h"
#include "core/builtins/inspect.h"
#include "core/session/report_text.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kMaxListedKeys = 12;
constexpr size_t kMaxCandidates = 128;
constexpr size_t kMaxPrototypes = 8;
constexpr size_t kMaxCauseBytes = 1000;
constexpr uint64_t kFuelPerName = 10;

struct KnownSlip {
  std::string_view names;  // Each with a space on both sides.
  std::string_view advice;
};

constexpr KnownSlip kMissingGlobals[] = {
    {" sleep delay wait ", "Write await new Promise((wake) => setTimeout(wake, ms))."},
    {" print log ", "Use console.log."},
    {" input params ", "The program's arguments are in `args`."},
    {" string number boolean any unknown ",
     "If this is TypeScript, remove the types, or send it as a .ts file or in a ```ts fence."},
    {" _ lodash axios moment dayjs fs path ",
     "There are no libraries: use the built-ins and the host's functions."},
};

constexpr KnownSlip kMissingMethods[] = {
    {" then catch finally ", "That is not a promise: use its value as it is, with try and catch."},
    {" json ", "A host function's reply is already parsed: use it as it is."},
    {" unref ref ", "A timer is a number here, and one that is left at the end delays nothing."},
};

std::string_view FindAdvice(std::span<const KnownSlip> slips, std::string_view name) {
  const std::string word = " " + std::string(name) + " ";
  for (const KnownSlip& slip : slips) {
    if (slip.names.find(word) != std::string_view::npos) return slip.advice;
  }
  return {};
}

// Adds the object's own names until there are `limit` in all.
void AddNames(Vm& vm, const Object& object, size_t limit, std::vector<std::string>& names) {
  const Shape& shape = *object.shape();
  const size_t count = std::min<size_t>(shape.count(), kMaxCandidates);
  for (uint32_t slot = 0; slot < count && names.size() < limit; ++slot) {
    vm.Charge(kFuelPerName);
    const PropertyKey key = shape.KeyAt(slot);
    if (key.IsString() || key.IsIndex()) names.push_back(KeyText(key));
  }
}

std::string SuggestMember(Vm& vm, const Object* object, std::string_view name) {
  std::vector<std::string> names;
  for (size_t depth = 0; object != nullptr && depth < kMaxPrototypes; ++depth) {
    AddNames(vm, *object, kMaxCandidates, names);
    object = object->prototype();
  }
  if (std::count(names.begin(), names.end(), name) > 0) return {};
  const std::string slip =
      DidYouMean(name, std::vector<std::string_view>(names.begin(), names.end()));
  return slip.empty() ? slip : slip.substr(1);
}

const Object* MembersOf(Vm& vm, Value value) {
  if (value.IsObject()) return value.AsObject();
  if (value.IsString()) return vm.realm()[Intrinsic::kString].prototype;
  return value.IsNumber() ? vm.realm()[Intrinsic::kNumber].prototype : nullptr;
}

// What the value is instead: a reply often has another shape than its reader expects.
std::string DescribeActual(Vm& vm, Value value) {
  if (value.IsString()) return "a string";
  std::string text = Describe(vm, value);
  if (value.IsObject() && &value.AsObject()->object_class() == &Object::kClass) {
    std::vector<std::string> keys;
    AddNames(vm, *value.AsObject(), kMaxListedKeys + 1, keys);
    if (keys.size() > kMaxListedKeys) keys.back() = "and more";
    for (size_t i = 0; i < keys.size(); ++i) text += (i > 0 ? ", " : " with the keys ") + keys[i];
  }
  return text;
}

}  // namespace

std::string AdviceOnMissing(Vm& vm, Value base, std::string_view name) {
  const std::string_view known =
      base.IsEmpty() ? FindAdvice(kMissingGlobals, name) : FindAdvice(kMissingMethods, name);
  if (!known.empty()) return std::string(known);
  if (base.IsEmpty()) return SuggestMember(vm, vm.realm().globals, name);
  if (base.IsNullish()) return {};
  if (name.empty()) return "It is " + DescribeActual(vm, base) + ".";
  if (base.IsObject()) {
    const std::optional<Property> member = base.AsObject()->GetOwnProperty(vm, vm.Key(name));
    if (member && !member->Has(kAccessor))
      return "It is " + DescribeActual(vm, member->value) + ".";
  }
  std::string slip = SuggestMember(vm, MembersOf(vm, base), name);
  if (!slip.empty()) return slip;
  const bool is_built_in = base.IsObject() && base.AsObject()->immortal();
  return is_built_in ? "" : "It was called on " + DescribeActual(vm, base) + ".";
}

std::string DescribeCauses(Vm& vm, Value thrown) {
  auto* error = DynamicCast<ErrorObject>(thrown);
  if (error == nullptr) return {};
  for (const PropertyKey key : {vm.names().cause, vm.names().errors}) {
    const std::optional<Property> property = error->GetOwnProperty(vm, key);
    if (!property || property->Has(kAccessor)) continue;
    return "Caused by: " + CutText(Inspect(vm, property->value), kMaxCauseBytes);
  }
  return {};
}

}  // namespace sandglass
