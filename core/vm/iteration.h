// The iterator protocol, as loops and built-ins consume it.

#pragma once

#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/value.h"

namespace sandglass {

// What an error names: the value, or the source text that the current instruction quotes.
enum class Blame : bool { kValue, kExpression };

// An iteration in progress; in bytecode, two adjacent registers. A plain array needs no iterator
// object: `iterator` is then the array, and `next` the index.
struct IteratorRecord {
  // Calls iterable[Symbol.iterator]().
  static IteratorRecord Open(Vm& vm, Value iterable, Blame blame = Blame::kValue);
  // The same, but even a plain array gets an iterator object.
  static IteratorRecord OpenAsObject(Vm& vm, Value iterable, Blame blame);
  // For an object that is already an iterator.
  static IteratorRecord FromIterator(Vm& vm, Object* iterator);

  // The next value, or Empty at the end and from then on. Pays one unit of fuel.
  Value Step(Vm& vm);
  // Calls the iterator's `return`, unless it ended or threw.
  void Close(Vm& vm);
  // The same while an exception is on its way, which outranks any that closing throws.
  void CloseQuietly(Vm& vm);

  bool done() const { return next.IsEmpty(); }

  Value iterator;
  Value next;
};

// Calls `visit(value)` for each remaining value, and closes the iterator if that throws.
template <typename Visitor>
void ForEachValue(Vm& vm, IteratorRecord record, Visitor&& visit) {
  const Completion completion = Attempt(vm, [&] {
    for (Value value = record.Step(vm); !value.IsEmpty(); value = record.Step(vm)) visit(value);
    return Value();
  });
  if (!completion.threw) return;
  record.CloseQuietly(vm);
  Throw(vm, completion.value);
}
template <typename Visitor>
void ForEachValue(Vm& vm, Value iterable, Visitor&& visit) {
  ForEachValue(vm, IteratorRecord::Open(vm, iterable), visit);
}

// `target.push(...iterable)`, for a dense array that no script has seen.
void AppendAll(Vm& vm, Array* target, Value iterable, Blame blame = Blame::kValue);

// {value, done}
Object* NewIteratorResult(Vm& vm, Value value, bool done);
// Throws a TypeError if it is not an object.
Object* RequireIteratorResult(Vm& vm, Value result);
// Its `value`, or Empty if it is `done`. Throws likewise.
Value ValueOfIteratorResult(Vm& vm, Value result);

}  // namespace sandglass
