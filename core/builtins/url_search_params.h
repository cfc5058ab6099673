#pragma once

#include "core/vm/array.h"

namespace sandglass {

class UrlSearchParams : public Object {
 public:
  static const ObjectClass kClass;

  static UrlSearchParams* New(Vm& vm, Value new_target = {});

  // Replaces the pairs with those of `query`, which may start with "?".
  void Parse(Vm& vm, String* query);
  String* Serialize(Vm& vm) const;
  void Trace(Tracer& tracer) const;

  Array* entries;  // Each name, followed by its value.
  // Set by every edit. A URL that owns this object catches up when it is next used, so that many
  // edits take linear time.
  bool edited;
};

}  // namespace sandglass
