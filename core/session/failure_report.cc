#include "core/session/failure_report.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/source_text.h"
#include "core/builtins/inspect.h"
#include "core/session/report_text.h"
#include "core/vm/bytecode.h"
#include "core/vm/prototype_chain.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint32_t kMaxMessageUnits = 4000;

std::string Shortened(StringView text) {
  if (text.length() <= kMaxMessageUnits) return text.ToUtf8();
  return text.Slice(0, kMaxMessageUnits).ToUtf8() + "…";
}

std::string Shortened(Vm& vm, String* string) {
  return Shortened(string->View(vm));
}

// An own or inherited data property, or the empty string if it is not a string.
String* TextProperty(Vm& vm, Object* error, PropertyKey key) {
  for (PrototypeChain chain(vm, error); Object* const object = chain.current(); chain.Advance()) {
    const std::optional<Property> property = object->GetOwnProperty(vm, key);
    if (property)
      return property->value.IsString() ? property->value.AsString() : vm.empty_string();
  }
  return vm.empty_string();
}

// Every string of one character is shared, however it was come by.
bool IsConstant(const String* text) {
  return text->immortal() && text->length() != 1;
}

// The module is only a key, so the order of addresses has no effect.
using Place = std::pair<const Module*, uint32_t>;

Place PlaceOf(const TraceEntry& entry) {
  return {entry.code->module, entry.code->PositionAt(entry.pc).begin};
}

std::map<Place, SourceLocation> LocateAll(std::span<const TraceEntry> trace) {
  std::map<Place, SourceLocation> locations;
  for (const TraceEntry& entry : trace) locations.try_emplace(PlaceOf(entry));
  Place previous = {nullptr, 0};
  SourceLocation reached;
  for (auto& [place, location] : locations) {
    const auto [module, offset] = place;
    const bool continues = module == previous.first;
    const uint32_t start = continues ? previous.second : 0;
    location = Locate(module->source().substr(start), offset - start);
    if (continues) {
      if (location.line == 1) location.column += reached.column - 1;
      location.line += reached.line - 1;
    }
    previous = place;
    reached = location;
  }
  return locations;
}

}  // namespace

Thrown DescribeThrown(Vm& vm, Value thrown) {
  if (thrown.IsString()) {
    return {.message = Shortened(vm, thrown.AsString()),
            .message_is_constant = IsConstant(thrown.AsString())};
  }
  if (auto* error = DynamicCast<ErrorObject>(thrown)) {
    String* name = TextProperty(vm, error, vm.names().name);
    String* message = TextProperty(vm, error, vm.names().message);
    return {name->length() == 0 ? "Error" : Shortened(vm, name), Shortened(vm, message),
            IsConstant(name), IsConstant(message)};
  }
  return {.message = CutText(Inspect(vm, thrown), kMaxMessageUnits)};
}

std::vector<SourceLocation> LocateCalls(std::span<const TraceEntry> trace) {
  const std::map<Place, SourceLocation> by_place = LocateAll(trace);
  std::vector<SourceLocation> locations;
  locations.reserve(trace.size());
  for (const TraceEntry& entry : trace) locations.push_back(by_place.at(PlaceOf(entry)));
  return locations;
}

void LocateInScript(std::span<const TraceEntry> trace, Failure& failure) {
  const std::vector<SourceLocation> locations = LocateCalls(trace);
  for (size_t i = 0; i < trace.size(); ++i) {
    if (failure.stack.empty()) {
      const auto [module, offset] = PlaceOf(trace[i]);
      failure = FailureAt(failure.code, std::move(failure.message), module->source(), offset);
    }
    failure.stack.push_back({Shortened(trace[i].code->name->FlatView()), locations[i]});
  }
}

}  // namespace sandglass
