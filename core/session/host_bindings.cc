#include "core/session/host_bindings.h"

#include <algorithm>

#include "core/base/json_text.h"
#include "core/base/source_text.h"
#include "core/base/suggestion.h"
#include "core/base/tool_name.h"
#include "core/vm/promise.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kMaxNamespaces = 256;
constexpr size_t kMaxNameBytes = 256;
constexpr size_t kMaxListedFunctions = 12;
constexpr uint64_t kHintFuelPerFunction = 100;

}  // namespace

std::string_view NamespaceOf(std::string_view path) {
  const size_t dot = path.rfind('.');
  return path.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string_view LastPartOf(std::string_view path) {
  return path.substr(path.rfind('.') + 1);
}

std::optional<Failure> CheckHostFunctions(std::span<const HostFunction> functions) {
  const auto too_many = [] {
    return Failure{ErrorCode::kLimit,
                   "A run may have at most " + std::to_string(kMaxHostFunctions) +
                       " host functions, in " + std::to_string(kMaxNamespaces) + " namespaces."};
  };
  if (functions.size() > kMaxHostFunctions) return too_many();
  std::vector<std::string_view> namespaces;
  const auto is_namespace = [&](std::string_view path) {
    return std::find(namespaces.rbegin(), namespaces.rend(), path) != namespaces.rend();
  };
  for (const HostFunction& function : functions) {
    if (function.name.size() > kMaxNameBytes || !IsToolName(function.name)) {
      return Failure{ErrorCode::kArgument,
                     QuoteJson(Utf8Prefix(function.name, kMaxNameBytes)) +
                         " cannot name a host function: write names joined by dots, such as "
                         "Tools.search, with no space or colon, in at most " +
                         std::to_string(kMaxNameBytes) + " bytes."};
    }
    for (std::string_view path = NamespaceOf(function.name); !path.empty() && !is_namespace(path);
         path = NamespaceOf(path)) {
      namespaces.push_back(path);
    }
    if (namespaces.size() > kMaxNamespaces) return too_many();
  }
  for (const HostFunction& function : functions) {
    if (is_namespace(function.name)) {
      return Failure{ErrorCode::kArgument,
                     function.name + " cannot be both a host function and a namespace of others."};
    }
  }
  return std::nullopt;
}

void HostBindings::Install(Vm& vm, uint32_t index, Native native) {
  const std::string_view path = functions_[index].name;
  const PropertyKey key = vm.Key(LastPartOf(path));
  Define(vm, index, path, key,
         NativeFunction::New(vm, native, key.ToValue(vm).AsString(), 0, {Value::Integer(index)}));
}

void HostBindings::Define(Vm& vm, uint32_t function, std::string_view path, PropertyKey key,
                          Value value) {
  if (NamespaceOf(path).empty()) return vm.DefineGlobal(key, value);
  // This fails only if a session's script has frozen the object, and so does without.
  static_cast<void>(
      NamespaceAt(vm, function, NamespaceOf(path))
          ->TryDefine(
              vm, key,
              {.value = value, .writable = true, .enumerable = true, .configurable = true}));
}

std::string_view HostBindings::PathOf(const Namespace& space) const {
  return std::string_view(functions_[space.function].name).substr(0, space.path_length);
}

Object* HostBindings::NamespaceAt(Vm& vm, uint32_t function, std::string_view path) {
  for (auto space = namespaces_.rbegin(); space != namespaces_.rend(); ++space) {
    if (PathOf(*space) == path) return space->object;
  }
  const PropertyKey key = vm.Key(LastPartOf(path));
  const std::optional<Property> builtin =
      NamespaceOf(path).empty() ? vm.realm().globals->GetOwnProperty(vm, key) : std::nullopt;
  Object* object = builtin && builtin->value.IsObject()
                       ? Object::NewWithPrototype(vm, builtin->value.AsObject())
                       : Object::New(vm);
  namespaces_.push_back({function, static_cast<uint32_t>(path.size()), object});
  Define(vm, function, path, key, object);
  return object;
}

std::string HostBindings::Hint(Vm& vm, Value base, std::string_view name) const {
  if (DynamicCast<Promise>(base)) return "That is a promise: is an `await` missing?";
  const auto space = std::find_if(namespaces_.begin(), namespaces_.end(),
                                  [&](const Namespace& each) { return base == each.object; });
  if (!base.IsEmpty() && space == namespaces_.end()) return {};
  const std::string prefix = base.IsEmpty() ? "" : std::string(PathOf(*space)) + ".";
  vm.Charge(functions_.size() * kHintFuelPerFunction);
  return HintUnder(prefix, name);
}

std::string HostBindings::HintUnder(std::string_view prefix, std::string_view name) const {
  const std::string wanted = std::string(prefix).append(name);
  std::vector<std::string_view> paths;
  std::vector<std::string_view> members;
  for (const HostFunction& function : functions_) {
    const std::string_view path = function.name;
    if (LastPartOf(path) == name && path != wanted) return "Did you mean " + function.name + "?";
    if (!path.starts_with(prefix)) continue;
    paths.push_back(path);
    members.push_back(path.substr(0, path.find('.', prefix.size())));
  }
  if (std::find(members.begin(), members.end(), wanted) != members.end()) return {};
  if (const std::string slip = DidYouMean(wanted, members); !slip.empty()) return slip.substr(1);
  // A missing global in lower case is more likely a variable than a tool.
  if (paths.empty() || (prefix.empty() && !name.empty() && name.front() >= 'a')) return {};
  std::string hint = "The host functions are ";
  for (size_t i = 0; i < std::min(paths.size(), kMaxListedFunctions); ++i) {
    hint.append(i > 0 ? ", " : "").append(paths[i]);
  }
  return hint + (paths.size() > kMaxListedFunctions ? " and more." : ".");
}

void HostBindings::Trace(Tracer& tracer) const {
  for (const Namespace& space : namespaces_) tracer.Visit(space.object);
}

}  // namespace sandglass
