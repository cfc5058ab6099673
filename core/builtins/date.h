#pragma once

#include "core/vm/object.h"

namespace sandglass {

class DateObject : public Object {
 public:
  static const ObjectClass kClass;

  // `time` is a time value: see calendar.h.
  static DateObject* New(Vm& vm, double time, Value new_target = {});

  // As toISOString() gives it, or "Invalid Date".
  String* ToIsoString(Vm& vm) const;
  void Trace(Tracer& /*tracer*/) const {}

  double time;
};

}  // namespace sandglass
