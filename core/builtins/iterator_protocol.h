// Steps that the built-ins which consume iterators share.

#pragma once

#include "core/builtins/receiver.h"
#include "core/vm/iteration.h"

namespace sandglass {

// Runs `body`, which returns a Value, and closes `iterator` if it throws.
template <typename Body>
Value CloseOnThrow(Vm& vm, IteratorRecord& iterator, Body&& body) {
  const Completion completion = Attempt(vm, body);
  if (!completion.threw) return completion.value;
  iterator.CloseQuietly(vm);
  Throw(vm, completion.value);
}

// Opens the receiver of a method of Iterator.prototype, after `check_arguments()`. If that throws,
// the receiver is closed without its `next` having been read.
template <typename Check>
IteratorRecord OpenReceiver(Vm& vm, const Arguments& args, Check&& check_arguments) {
  Object* self = RequireObject(vm, args.this_value, "an iterator");
  IteratorRecord unopened{.iterator = self};
  CloseOnThrow(vm, unopened, check_arguments);
  return IteratorRecord::FromIterator(vm, self);
}

// The same, for a method whose first argument is a function.
inline IteratorRecord OpenReceiver(Vm& vm, const Arguments& args) {
  return OpenReceiver(vm, args, [&] { return RequireFunction(vm, args[0]); });
}

// Opens `iterable` with its Symbol.iterator or Symbol.asyncIterator, which has been read already.
inline IteratorRecord OpenWithMethod(Vm& vm, Value method, Value iterable) {
  Object* iterator = RequireObject(vm, Call(vm, method, iterable), "an iterator");
  return IteratorRecord::FromIterator(vm, iterator);
}

// Opens an iterable, or else takes `source` to be an iterator already.
inline IteratorRecord OpenIterableOrIterator(Vm& vm, Value source) {
  const Value open = GetMethod(vm, source, vm.symbols().iterator);
  if (!open.IsUndefined()) return OpenWithMethod(vm, open, source);
  return IteratorRecord::FromIterator(vm, RequireObject(vm, source, "an iterator"));
}

}  // namespace sandglass
