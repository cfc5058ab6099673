#pragma once

#include <initializer_list>

#include "core/vm/errors.h"
#include "core/vm/value.h"

namespace sandglass {

// A promise of any class, with the functions that settle it.
struct PromiseCapability {
  static PromiseCapability New(Vm& vm, Value constructor);

  void Settle(Vm& vm, Completion outcome) const;

  Value promise;
  Value resolve;
  Value reject;
};

// Whether this is Promise itself, whose work no script can observe.
bool IsPromiseConstructor(const Vm& vm, Value constructor);

// `promise.then(...)`, whatever that is.
Value InvokeThen(Vm& vm, Value promise, std::initializer_list<Value> handlers);

}  // namespace sandglass
