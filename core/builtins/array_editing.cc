// The methods of Array.prototype that change their receiver, but for sort.

#include <algorithm>

#include "core/builtins/array_methods.h"
#include "core/builtins/installers.h"
#include "core/builtins/long_ranges.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

void MoveDense(Vm& vm, Array* array, uint64_t from, uint64_t to, uint64_t count) {
  if (count == 0 || from == to) return;
  vm.ChargeElements(count);
  MoveInPieces(vm, array->data() + from, count, array->data() + to);
}

// Moves holes too.
void MoveElements(const ArrayLike& self, uint64_t from, uint64_t to, uint64_t count,
                  bool backward) {
  for (uint64_t step = 0; step < count; ++step) {
    self.PayForVisit(step);
    const uint64_t offset = backward ? count - 1 - step : step;
    self.Set(to + offset, self.Find(from + offset));
  }
}

// Moves whichever side of the range is shorter, so that edits near either end are cheap.
void ReplaceDense(Vm& vm, Array* array, uint32_t start, uint32_t removed,
                  std::span<const Value> items) {
  const auto added = static_cast<uint32_t>(items.size());
  const uint32_t tail = array->size() - start - removed;
  if (start >= tail) {
    if (added > removed) array->Resize(vm, size_t{start} + added + tail);
    MoveDense(vm, array, start + removed, start + added, tail);
    if (added < removed) array->Resize(vm, start + added + tail);
  } else if (added > removed) {
    array->InsertFront(vm, added - removed);
    MoveDense(vm, array, added - removed, 0, start);
  } else {
    MoveDense(vm, array, 0, removed - added, start);
    InPieces(vm, removed - added, kValuesPerPiece,
             [&](size_t begin, size_t end) { array->RemoveFront(end - begin); });
  }
  vm.ChargeElements(added);
  CopyInPieces(vm, items.data(), added, array->data() + start);
}

// Puts `items` in the place of `removed` elements, and returns the new length.
uint64_t Replace(const ArrayLike& self, uint64_t start, uint64_t removed,
                 std::span<const Value> items) {
  const uint64_t length = RequireSafeLength(self.vm(), self.length() - removed + items.size());
  if (Array* dense = self.AsMovable()) {
    ReplaceDense(self.vm(), dense, static_cast<uint32_t>(start), static_cast<uint32_t>(removed),
                 items);
    return length;
  }
  if (items.size() != removed) {
    const uint64_t tail = self.length() - start - removed;
    MoveElements(self, start + removed, start + items.size(), tail,
                 /*backward=*/items.size() > removed);
    for (uint64_t index = self.length(); index > length; --index) {
      self.PayForVisit(index);
      self.Set(index - 1, Value::Empty());
    }
  }
  for (size_t index = 0; index < items.size(); ++index) self.Set(start + index, items[index]);
  self.SetLength(length);
  return length;
}

Value Push(Vm& vm, const Arguments& args) {
  Array* array = AsArray(args.this_value);
  if (args.size() == 1 && array != nullptr && array->IsPlain(vm)) {
    array->Push(vm, args[0]);
    return Value::Integer(array->size());
  }
  const ArrayLike self(vm, args.this_value);
  return IndexValue(Replace(self, self.length(), 0, args.From(0)));
}

Value Unshift(const ArrayLike& self, const Arguments& args) {
  return IndexValue(Replace(self, 0, 0, args.From(0)));
}

Value RemoveOne(const ArrayLike& self, uint64_t index) {
  if (self.length() == 0) {
    self.SetLength(0);
    return {};
  }
  const Value element = self.Get(index);
  Replace(self, index, 1, {});
  return element;
}

Value Pop(const ArrayLike& self, const Arguments& /*args*/) {
  return RemoveOne(self, self.length() - 1);
}

Value Shift(const ArrayLike& self, const Arguments& /*args*/) {
  return RemoveOne(self, 0);
}

Value Splice(const ArrayLike& self, const Arguments& args) {
  const SpliceRange range = SpliceRange::Read(self, args);
  const ArrayLike removed = NewArrayOfSpecies(self, range.removed);
  CopyElements(self, range.start, range.removed, removed, 0);
  removed.SetLength(range.removed);
  Replace(self, range.start, range.removed, args.From(2));
  return removed.object();
}

Value CopyWithin(const ArrayLike& self, const Arguments& args) {
  Vm& vm = self.vm();
  const uint64_t to = ToRelativeIndex(vm, args[0], self.length(), 0);
  const uint64_t from = ToRelativeIndex(vm, args[1], self.length(), 0);
  const uint64_t end = ToRelativeIndex(vm, args[2], self.length(), self.length());
  const uint64_t count = std::min(end > from ? end - from : 0, self.length() - to);
  if (Array* plain = self.AsPlain()) {
    MoveDense(vm, plain, from, to, count);
  } else {
    MoveElements(self, from, to, count, /*backward=*/from < to && to < from + count);
  }
  return self.object();
}

Value Fill(const ArrayLike& self, const Arguments& args) {
  Vm& vm = self.vm();
  const uint64_t begin = ToRelativeIndex(vm, args[1], self.length(), 0);
  const uint64_t end = std::max(begin, ToRelativeIndex(vm, args[2], self.length(), self.length()));
  vm.ChargeElements(end - begin);
  if (const Array* plain = self.AsPlain()) {
    FillInPieces(vm, plain->data() + begin, end - begin, args[0]);
  } else {
    for (uint64_t index = begin; index < end; ++index) self.Set(index, args[0]);
  }
  return self.object();
}

Value Reverse(const ArrayLike& self, const Arguments& /*args*/) {
  if (const Array* plain = self.AsPlain()) {
    self.vm().ChargeElements(self.length());
    ReverseInPieces(self.vm(), plain->elements());
    return self.object();
  }
  for (uint64_t low = 0; low < self.length() / 2; ++low) {
    self.vm().Charge(1);
    const uint64_t high = self.length() - 1 - low;
    const Value low_element = self.Find(low);
    const Value high_element = self.Find(high);
    if (low_element.IsEmpty() && high_element.IsEmpty()) continue;
    self.Set(low, high_element);
    self.Set(high, low_element);
  }
  return self.object();
}

constexpr Method kMethods[] = {
    {"copyWithin", 2, &OnArrayLike<CopyWithin>},
    {"fill", 1, &OnArrayLike<Fill>},
    {"pop", 0, &OnArrayLike<Pop>},
    {"push", 1, &Push},
    {"reverse", 0, &OnArrayLike<Reverse>},
    {"shift", 0, &OnArrayLike<Shift>},
    {"splice", 2, &OnArrayLike<Splice>},
    {"unshift", 1, &OnArrayLike<Unshift>},
};

}  // namespace

void InstallArrayEditing(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kArray), kMethods);
}

}  // namespace sandglass
