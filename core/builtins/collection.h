// The objects of Map, Set, WeakMap and WeakSet. NewInstance makes an empty one.

#pragma once

#include "core/builtins/ordered_table.h"
#include "core/vm/object.h"

namespace sandglass {

class Collection : public Object {
 public:
  void Trace(Tracer& tracer) const { table.Trace(tracer); }

  OrderedTable table;  // In a set, every value is undefined.
};

class MapObject : public Collection {
 public:
  static const ObjectClass kClass;
};

class SetObject : public Collection {
 public:
  static const ObjectClass kClass;
};

// The weak collections hold their keys strongly: no program can tell, but by its memory use.
class WeakMapObject : public Collection {
 public:
  static const ObjectClass kClass;
};

class WeakSetObject : public Collection {
 public:
  static const ObjectClass kClass;
};

}  // namespace sandglass
