#pragma once

#include "core/vm/property_key.h"

namespace sandglass {

struct InlineCache;

// Resolves the names that no scope declares: among a session's top-level bindings, then the
// execution's own globals, then the built-in ones. The built-ins are copied into the global
// object only if a script asks for `globalThis`.
class Globals {
 public:
  // Fills the cache, if it can.
  static Value Get(Vm& vm, PropertyKey name, InlineCache& cache);
  static Value GetOrUndefined(Vm& vm, PropertyKey name);
  static void Set(Vm& vm, PropertyKey name, Value value);

 private:
  friend class Vm;

  static Object* GlobalObject(Vm& vm);
  static void Expose(Vm& vm);
  static Object* FindHolder(Vm& vm, PropertyKey name);
};

}  // namespace sandglass
