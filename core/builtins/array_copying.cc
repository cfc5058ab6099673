// The methods of Array.prototype that make a new array.

#include <algorithm>
#include <cwchar>

#include "core/builtins/array_methods.h"
#include "core/builtins/array_walk.h"
#include "core/builtins/installers.h"
#include "core/builtins/long_ranges.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

Value Map(const ArrayLike& self, const Arguments& args) {
  Callback callback(self.vm(), args[0], args[1]);
  const ArrayLike result = NewArrayOfSpecies(self, self.length());
  const auto store = [&](const Visit& visit) { result.Define(visit.index, visit.result); };
  return CallOnEach(self, callback, store).Answer(result.object());
}

Value Filter(const ArrayLike& self, const Arguments& args) {
  Callback callback(self.vm(), args[0], args[1]);
  const ArrayLike result = NewArrayOfSpecies(self, 0);
  uint64_t kept = 0;
  const auto keep = [&](const Visit& visit) {
    if (ToBoolean(visit.result)) result.Define(kept++, visit.element);
  };
  return CallOnEach(self, callback, keep).Answer(result.object());
}

Value Slice(const ArrayLike& self, const Arguments& args) {
  const uint64_t begin = ToRelativeIndex(self.vm(), args[0], self.length(), 0);
  const uint64_t end = ToRelativeIndex(self.vm(), args[1], self.length(), self.length());
  const uint64_t count = end > begin ? end - begin : 0;
  if (const Array* plain = self.AsPlain()) {
    return Array::New(self.vm(), plain->elements().subspan(begin, count));
  }
  const ArrayLike result = NewArrayOfSpecies(self, count);
  CopyElements(self, begin, count, result, 0);
  result.SetLength(count);
  return result.object();
}

bool IsSpreadable(Vm& vm, Value item) {
  if (!item.IsObject()) return false;
  Object* object = item.AsObject();
  if (HasUsualShape(vm, object, Intrinsic::kArray)) return true;
  const Value answer = object->Get(vm, vm.symbols().is_concat_spreadable);
  return answer.IsUndefined() ? object->IsArray() : ToBoolean(answer);
}

// How many elements an argument of concat is likely to add.
size_t ExpectedCount(Value item) {
  const Array* array = AsArray(item);
  return array != nullptr ? array->size() : 1;
}

Value Concat(Vm& vm, const Arguments& args) {
  Object* self = ToObject(vm, args.this_value);
  const size_t own_count = ExpectedCount(self);
  const ArrayLike result = NewArrayOfSpecies({vm, self, own_count}, 0);
  if (Array* plain = result.AsPlain()) {
    size_t expected = own_count;
    for (const Value item : args.From(0)) expected += ExpectedCount(item);
    plain->Reserve(vm, expected);
  }
  uint64_t length = 0;
  const auto append = [&](Value item) {
    vm.Charge(1);
    if (!IsSpreadable(vm, item)) {
      RequireSafeLength(vm, length + 1);
      return result.Define(length++, item);
    }
    const ArrayLike source(vm, item);
    RequireSafeLength(vm, length + source.length());
    CopyElements(source, 0, source.length(), result, length);
    length += source.length();
  };
  append(self);
  for (const Value item : args.From(0)) append(item);
  result.SetLength(length);
  return result.object();
}

// Appends values to a new array of the source's species, opening nested arrays.
class Flattener {
 public:
  explicit Flattener(const ArrayLike& source) : result_(NewArrayOfSpecies(source, 0)) {}

  void AppendElements(const ArrayLike& source, double depth) {
    const RecursionGuard guard(source.vm());
    for (uint64_t index = 0; index < source.length(); ++index) {
      source.vm().Charge(1);
      Append(source.Find(index), depth);
    }
  }

  void Append(Value element, double depth) {
    if (depth > 0 && AsArray(element) != nullptr) {
      AppendElements({result_.vm(), element}, depth - 1);
    } else if (!element.IsEmpty()) {
      result_.Define(count_++, element);
    }
  }

  Object* result() const { return result_.object(); }

 private:
  ArrayLike result_;
  uint64_t count_ = 0;
};

Value Flat(const ArrayLike& self, const Arguments& args) {
  const double depth = args[0].IsUndefined() ? 1 : ToIntegerOrInfinity(self.vm(), args[0]);
  Flattener flattener(self);
  flattener.AppendElements(self, depth);
  return flattener.result();
}

Value FlatMap(const ArrayLike& self, const Arguments& args) {
  Callback callback(self.vm(), args[0], args[1]);
  Flattener flattener(self);
  const auto append = [&](const Visit& visit) { flattener.Append(visit.result, 1); };
  return CallOnEach(self, callback, append).Answer(flattener.result());
}

// Most arrays have no hole, so the C library's vectorized search first looks for the upper half of
// one.
void FillHoles(std::span<Value> values) {
  static_assert(2 * sizeof(wchar_t) == sizeof(Value));
  if (values.empty()) return;
  const auto* halves = reinterpret_cast<const wchar_t*>(values.data());
  const auto upper_half = static_cast<wchar_t>(Value::Empty().bits() >> 32);
  const wchar_t* first = std::wmemchr(halves, upper_half, 2 * values.size());
  if (first == nullptr) return;
  std::replace(values.begin() + (first - halves) / 2, values.end(), Value::Empty(), Value());
}

// Reads holes as undefined. `target` has room for them all.
void PushRange(const ArrayLike& source, uint64_t begin, uint64_t end, Array* target) {
  if (const Array* plain = source.AsPlain()) {
    Value* out = target->data() + target->size();
    target->Resize(source.vm(), target->size() + end - begin);
    InPieces(source.vm(), end - begin, kValuesPerPiece, [&](size_t from, size_t to) {
      std::copy_n(plain->data() + begin + from, to - from, out + from);
      FillHoles({out + from, to - from});
    });
    return;
  }
  for (uint64_t index = begin; index < end; ++index) {
    source.PayForVisit(index);
    target->Push(source.vm(), source.Get(index));
  }
}

// Reads holes as undefined.
Array* CopyPlain(Vm& vm, const Array* plain) {
  Array* copy = Array::New(vm, plain->elements());
  InPieces(vm, copy->size(), kValuesPerPiece, [&](size_t begin, size_t end) {
    FillHoles({copy->data() + begin, end - begin});
  });
  return copy;
}

Value ToReversed(const ArrayLike& self, const Arguments& /*args*/) {
  if (const Array* plain = self.AsPlain()) {
    Array* copy = CopyPlain(self.vm(), plain);
    ReverseInPieces(self.vm(), copy->elements());
    return copy;
  }
  Array* result = NewArrayWithRoom(self.vm(), self.length());
  for (uint64_t index = self.length(); index-- > 0;) PushRange(self, index, index + 1, result);
  return result;
}

Value ToSpliced(const ArrayLike& self, const Arguments& args) {
  const SpliceRange range = SpliceRange::Read(self, args);
  Array* result = NewArrayWithRoom(self.vm(), range.new_length);
  PushRange(self, 0, range.start, result);
  for (const Value item : args.From(2)) result->Push(self.vm(), item);
  PushRange(self, range.start + range.removed, self.length(), result);
  return result;
}

Value With(const ArrayLike& self, const Arguments& args) {
  Vm& vm = self.vm();
  const auto length = static_cast<double>(self.length());
  const double offset = ToIntegerOrInfinity(vm, args[0]);
  if (offset >= length || offset < -length) {
    ThrowRangeError(vm, "Invalid index: " + Describe(vm, args[0]));
  }
  const auto index = static_cast<uint64_t>(offset < 0 ? length + offset : offset);
  if (const Array* plain = self.AsPlain()) {
    Array* copy = CopyPlain(vm, plain);
    copy->data()[index] = args[1];
    return copy;
  }
  Array* result = NewArrayWithRoom(vm, self.length());
  PushRange(self, 0, index, result);
  result->Push(vm, args[1]);
  PushRange(self, index + 1, self.length(), result);
  return result;
}

constexpr Method kMethods[] = {
    {"concat", 1, &Concat},
    {"filter", 1, &OnArrayLike<Filter>},
    {"flat", 0, &OnArrayLike<Flat>},
    {"flatMap", 1, &OnArrayLike<FlatMap>},
    {"map", 1, &OnArrayLike<Map>},
    {"slice", 2, &OnArrayLike<Slice>},
    {"toReversed", 0, &OnArrayLike<ToReversed>},
    {"toSpliced", 2, &OnArrayLike<ToSpliced>},
    {"with", 2, &OnArrayLike<With>},
};

}  // namespace

void InstallArrayCopying(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kArray), kMethods);
}

}  // namespace sandglass
