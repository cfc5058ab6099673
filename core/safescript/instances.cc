#include "core/safescript/instances.h"

#include <algorithm>

namespace sandglass::safescript {

Instances::Instances(Linkage& linkage, StepBudget& budget) : linkage_(linkage), budget_(budget) {
  std::vector<Function>& functions = linkage.dag.functions;
  const LinkedModule& last = linkage.modules.back();
  functions.reserve(last.first_function + last.functions.size());
  for (uint32_t module = 0; module < linkage.modules.size(); ++module) {
    for (uint32_t i = 0; i < linkage.modules[module].functions.size(); ++i) {
      functions.push_back({.module = module, .definition = i});
    }
  }
  overrides_.resize(functions.size());
  sets_.push_back(&set_numbers_.emplace(Overrides(), 0).first->first);
}

Target Instances::Find(uint32_t caller, const Expression& function) {
  if (function.kind == Expression::Kind::kOverride) {
    const uint32_t written = Written(caller, *function.function);
    return {function.function, written, Instance(written, Extend(caller, function))};
  }
  const uint32_t written = Written(caller, function);
  const Overrides& overrides = *sets_[overrides_[caller]];
  const auto entry =
      std::lower_bound(overrides.begin(), overrides.end(), std::pair(function.text, 0U));
  const bool replaced = entry != overrides.end() && entry->first == function.text;
  const uint32_t runs = replaced ? entry->second : written;
  return {&function, written, runs == kNone ? kNone : Instance(runs, overrides_[caller])};
}

uint32_t Instances::Written(uint32_t caller, const Expression& name) const {
  const LinkedModule& module = linkage_.modules[linkage_.dag.functions[caller].module];
  const Binding& binding = name.binding;
  if (binding.kind == Binding::Kind::kFunction) return module.first_function + binding.index;
  if (binding.kind == Binding::Kind::kImport) return module.imported_functions[binding.index];
  return kNone;
}

// The caller's overrides with those of `override`, which win a tie.
uint32_t Instances::Extend(uint32_t caller, const Expression& override) {
  Overrides overrides;
  for (const Part& part : override.parts) {
    overrides.emplace_back(part.key, Written(caller, *part.value));
  }
  const Overrides& outer = *sets_[overrides_[caller]];
  overrides.insert(overrides.end(), outer.begin(), outer.end());
  budget_.Spend(overrides.size());
  std::stable_sort(overrides.begin(), overrides.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  const auto same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
  overrides.erase(std::unique(overrides.begin(), overrides.end(), same_key), overrides.end());
  const auto [entry, added] = set_numbers_.emplace(std::move(overrides), sets_.size());
  if (added) sets_.push_back(&entry->first);
  return entry->second;
}

uint32_t Instances::Instance(uint32_t written, uint32_t overrides) {
  if (overrides == 0) return written;
  std::vector<Function>& functions = linkage_.dag.functions;
  const auto [entry, added] = copies_.emplace(std::pair(written, overrides), functions.size());
  if (added) {
    const Function& original = functions[written];
    functions.push_back({.module = original.module, .definition = original.definition});
    overrides_.push_back(overrides);
  }
  return entry->second;
}

}  // namespace sandglass::safescript
