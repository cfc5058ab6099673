#include "core/session/failure_report.h"

#include <algorithm>
#include <utility>

#include "core/base/source_text.h"
#include "core/builtins/inspect.h"
#include "core/vm/bytecode.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint32_t kMaxMessageUnits = 4000;

std::string Shortened(Vm& vm, String* string) {
  const StringView text = string->View(vm);
  if (text.length() <= kMaxMessageUnits) return text.ToUtf8();
  return text.Slice(0, kMaxMessageUnits).ToUtf8() + "…";
}

// An own or inherited data property, if it is a string.
std::string TextProperty(Vm& vm, Object* object, PropertyKey key) {
  for (; object; object = object->prototype()) {
    const std::optional<Property> property = object->GetOwnProperty(vm, key);
    if (!property) continue;
    return property->value.IsString() ? Shortened(vm, property->value.AsString()) : "";
  }
  return {};
}

}  // namespace

Thrown DescribeThrown(Vm& vm, Value thrown) {
  if (thrown.IsString()) return {.message = Shortened(vm, thrown.AsString())};
  if (auto* error = DynamicCast<ErrorObject>(thrown)) {
    const std::string name = TextProperty(vm, error, vm.names().name);
    return {name.empty() ? "Error" : name, TextProperty(vm, error, vm.names().message)};
  }
  const std::string text = Inspect(vm, thrown);
  const std::string_view kept = Utf8Prefix(text, kMaxMessageUnits);
  return {.message = std::string(kept) + (kept.size() < text.size() ? "…" : "")};
}

bool IsBuiltInErrorName(Vm& vm, std::string_view name) {
  return name.ends_with("Error") && vm.realm().globals->GetOwnProperty(vm, vm.Key(name));
}

std::string NameOf(const FunctionCode& code) {
  return code.name ? code.name->FlatView().ToUtf8() : "";
}

void LocateInScript(std::span<const TraceEntry> trace, Failure& failure) {
  for (const TraceEntry& entry : trace) {
    const std::string_view source = entry.code->module->source();
    const uint32_t offset = entry.code->PositionAt(entry.pc).begin;
    if (failure.stack.empty()) {
      failure = FailureAt(failure.code, std::move(failure.message), source, offset);
    }
    failure.stack.push_back({NameOf(*entry.code), Locate(source, offset)});
  }
}

}  // namespace sandglass
