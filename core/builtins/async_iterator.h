#pragma once

#include <optional>

#include "core/vm/iteration.h"

namespace sandglass {

// Opens `iterable` for `for await` or an async `yield*`, adapting a synchronous iterator if that
// is all it has. The result's `iterator` is always an object and `next` its method, for the caller
// to call and await: do not use IteratorRecord::Step.
IteratorRecord OpenAsyncIterator(Vm& vm, Value iterable);
// The same, but gives nothing for a value that is not iterable.
std::optional<IteratorRecord> TryOpenAsyncIterator(Vm& vm, Value iterable);

}  // namespace sandglass
