#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vm/atoms.h"
#include "core/vm/intrinsics.h"
#include "core/vm/property_key.h"

namespace sandglass {

class PropertyTable;
struct Shape;

#define V(member, text) PropertyKey member;
struct Names {
  SANDGLASS_NAMES(V)
};
struct Symbols {
  SANDGLASS_WELL_KNOWN_SYMBOLS(V)
};
#undef V

// The built-in objects. They are made once, by a RealmBuilder, and then shared read-only by every
// execution on every thread.
struct Realm {
  struct Class {
    Object* prototype;
    Object* constructor;  // Null if there is none.
    Shape* instance_shape;
  };

  const Class& operator[](Intrinsic id) const { return classes[static_cast<size_t>(id)]; }
  Shape* shape(KnownShape id) const { return shapes[static_cast<size_t>(id)]; }

  Class classes[static_cast<size_t>(Intrinsic::kCount)];
  Shape* shapes[static_cast<size_t>(KnownShape::kCount)];
  Names names;
  Symbols symbols;
  String* unit_strings[256];
  Object* globals;           // The built-in globals.
  Object* refused_globals;   // Name to advice, for well-known globals that are left out.
  Object* throw_type_error;  // The accessor of `arguments.callee`.
  PropertyTable* empty_table;
  AtomTable atoms;
  uint64_t hash_seed;  // Random, so that no program can choose keys that collide.
};

}  // namespace sandglass
