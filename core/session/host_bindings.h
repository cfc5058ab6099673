// How host functions appear to a SandScript program.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.h"
#include "core/session/execution.h"
#include "core/vm/function.h"

namespace sandglass {

inline constexpr size_t kMaxHostFunctions = 4096;

// "Crm.contacts" and "find", of "Crm.contacts.find". A path with no dot has no namespace.
std::string_view NamespaceOf(std::string_view path);
std::string_view LastPartOf(std::string_view path);

// An `argument` or `limit` failure, if the names are malformed, clash, or are too many.
std::optional<Failure> CheckHostFunctions(std::span<const HostFunction> functions);

// The objects that dotted names hang from: "Crm.contacts.find" needs Crm and Crm.contacts.
class HostBindings {
 public:
  // The functions must pass CheckHostFunctions, and may only be added to. A name must stay
  // readable at its address, since Install may be suspended while it holds one.
  explicit HostBindings(const std::vector<HostFunction>& functions) : functions_(functions) {}

  // Defines a function that runs `native`, with `index` as its first capture. An object that hides
  // a built-in, such as `console`, inherits from it.
  void Install(Vm& vm, uint32_t index, Native native);
  void Clear() { namespaces_.clear(); }

  // As Host::Hint.
  std::string Hint(Vm& vm, Value base, std::string_view name) const;
  void Trace(Tracer& tracer) const;

 private:
  // Its path is a prefix of a function's name.
  struct Namespace {
    uint32_t function;
    uint32_t path_length;
    Object* object;
  };

  std::string_view PathOf(const Namespace& space) const;
  Object* NamespaceAt(Vm& vm, uint32_t function, std::string_view path);
  void Define(Vm& vm, uint32_t function, std::string_view path, PropertyKey key, Value value);
  std::string HintUnder(std::string_view prefix, std::string_view name) const;

  const std::vector<HostFunction>& functions_;
  std::vector<Namespace> namespaces_;
};

}  // namespace sandglass
