// Sentences that help to fix an error that ended a run. They are no part of the error's `message`,
// which a program may catch and return. Each pays fuel, runs no script, and may quote the
// program's data. Each is empty if there is nothing to say.

#pragma once

#include <string>
#include <string_view>

#include "core/vm/value.h"

namespace sandglass {

class Vm;

// For a global that is not defined (`base` is Empty), a method that `base` lacks, or a `base` that
// is not iterable (`name` is empty).
std::string AdviceOnMissing(Vm& vm, Value base, std::string_view name);

// The `cause` of an Error, or the `errors` of an AggregateError.
std::string DescribeCauses(Vm& vm, Value thrown);

}  // namespace sandglass
