#pragma once

#include <span>

#include "core/vm/frame.h"

namespace sandglass {

// The rest array and the `arguments` object of one call, for a function that has them. They are
// made before its frame, which the collector cannot see until it is complete.
class RestArguments {
 public:
  RestArguments(Vm& vm, const FunctionCode& code, std::span<const Value> arguments) {
    if (code.has_rest || code.has_arguments) Make(vm, code, arguments);
  }

  void StoreIn(Frame* frame) const {
    Value* out = frame->registers() + 1 + frame->callee->code->parameter_count;
    if (!rest_.IsUndefined()) *out++ = rest_;
    if (!arguments_.IsUndefined()) *out = arguments_;
  }

 private:
  void Make(Vm& vm, const FunctionCode& code, std::span<const Value> arguments);

  Value rest_;
  Value arguments_;
};

}  // namespace sandglass
