#include <algorithm>
#include <cmath>

#include "core/builtins/array_buffer.h"
#include "core/builtins/array_iterator.h"
#include "core/builtins/array_queries.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/species.h"
#include "core/builtins/stable_sort.h"
#include "core/builtins/typed_elements.h"
#include "core/vm/conversions.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

TypedArray* This(Vm& vm, const Arguments& args) {
  return ThisAs<TypedArray>(vm, args.this_value);
}

struct Range {
  uint32_t begin;
  uint32_t size;
};

Range ToRange(Vm& vm, const TypedArray* array, Value begin_value, Value end_value) {
  const uint32_t begin = ToRelativeIndex(vm, begin_value, array->length, 0);
  const uint32_t end = ToRelativeIndex(vm, end_value, array->length, array->length);
  return {begin, std::max(begin, end) - begin};
}

std::span<uint8_t> BytesIn(const TypedArray* array, Range range) {
  const size_t element_size = ElementSize(array->type);
  return {array->data + range.begin * element_size, range.size * element_size};
}

bool HasUsualSpecies(Vm& vm, const TypedArray* array) {
  return HasUsualShape(vm, array, IntrinsicOf(array->type));
}

TypedArray* ConstructSpecies(Vm& vm, TypedArray* model, std::initializer_list<Value> arguments,
                             uint32_t least_length) {
  const Value species = SpeciesConstructor(vm, model, IntrinsicOf(model->type));
  TypedArray* array =
      ConstructTypedArray(vm, species, {arguments.begin(), arguments.size()}, least_length);
  if (HoldsBigInts(array->type) != HoldsBigInts(model->type)) {
    ThrowTypeError(vm, "the species constructor made a typed array of another content type");
  }
  return array;
}

TypedArray* NewOfSpecies(Vm& vm, TypedArray* model, uint32_t length) {
  vm.Charge(6);
  if (HasUsualSpecies(vm, model)) return NewTypedArray(vm, model->type, length);
  return ConstructSpecies(vm, model, {Value::Integer(length)}, length);
}

TypedArray* Copy(Vm& vm, const TypedArray* source) {
  vm.Charge(6);
  TypedArray* copy = NewTypedArray(vm, source->type, source->length);
  CopyElements(vm, source, copy, 0);
  return copy;
}

bool IsSearchForNumber(const TypedArray* array, const Arguments& args) {
  return !HoldsBigInts(array->type) && args[0].IsNumber() && !std::isnan(args[0].AsNumber()) &&
         !args[1].IsCell();
}

template <ArrayAlgorithm Algorithm>
Value Query(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  if constexpr (Algorithm == &ArrayIndexOf || Algorithm == &ArrayIncludes) {
    if (IsSearchForNumber(self, args)) {
      const size_t begin = ToRelativeIndex(vm, args[1], self->length, 0);
      const int32_t index = FindElement(vm, self, begin, args[0].AsNumber());
      return Algorithm == &ArrayIndexOf ? Value::Int(index) : Value::Bool(index >= 0);
    }
  } else if constexpr (Algorithm == &ArrayLastIndexOf) {
    if (IsSearchForNumber(self, args) && args.size() == 1) {
      return Value::Int(FindLastElement(vm, self, args[0].AsNumber()));
    }
  }
  return Algorithm(ArrayLike(vm, self, self->length), args);
}

template <IterationKind kKind>
Value Iterate(Vm& vm, const Arguments& args) {
  return NewArrayIterator(vm, This(vm, args), kKind);
}

Value CopyWithin(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  const uint32_t target = ToRelativeIndex(vm, args[0], self->length, 0);
  Range source = ToRange(vm, self, args[1], args[2]);
  source.size = std::min(source.size, self->length - target);
  MoveBytes(vm, BytesIn(self, source), BytesIn(self, {target, source.size}).data());
  return self;
}

Value Fill(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  const Value converted = ToElementValue(vm, self->type, args[0]);
  const Range range = ToRange(vm, self, args[1], args[2]);
  FillElements(vm, self, range.begin, range.begin + range.size, converted);
  return self;
}

Value Filter(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  Callback keeps(vm, args[0], args[1]);
  TypedArray* kept = NewTypedArray(vm, self->type, self->length);
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->length; ++i) {
    vm.Charge(1);
    const Value element = self->Load(vm, i);
    if (ToBoolean(keeps(element, Value::Integer(i), self))) kept->Store(count++, element);
  }
  kept->length = count;
  TypedArray* result = NewOfSpecies(vm, self, count);
  CopyElements(vm, kept, result, 0);
  return result;
}

Value Map(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  Callback map(vm, args[0], args[1]);
  TypedArray* result = NewOfSpecies(vm, self, self->length);
  for (uint32_t i = 0; i < self->length; ++i) {
    vm.Charge(1);
    const Value mapped = map(self->Load(vm, i), Value::Integer(i), self);
    result->Store(i, ToElementValue(vm, result->type, mapped));
  }
  return result;
}

Value Reverse(Vm& vm, const Arguments& args) {
  ReverseElements(vm, This(vm, args));
  return args.this_value;
}

Value ToReversed(Vm& vm, const Arguments& args) {
  TypedArray* copy = Copy(vm, This(vm, args));
  ReverseElements(vm, copy);
  return copy;
}

Value Set(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  const double offset = ToIntegerOrInfinity(vm, args[1]);
  const auto require_room = [&](uint64_t count) {
    if (offset < 0 || offset + static_cast<double>(count) > self->length) {
      ThrowRangeError(vm, "offset is out of bounds");
    }
  };
  if (const auto* typed = DynamicCast<TypedArray>(args[0])) {
    require_room(typed->length);
    CopyElements(vm, typed, self, static_cast<size_t>(offset));
    return {};
  }
  if (offset < 0) require_room(0);
  const ArrayLike source(vm, args[0]);
  require_room(source.length());
  ConvertElements(source, self, static_cast<size_t>(offset));
  return {};
}

Value Slice(Vm& vm, const Arguments& args) {
  TypedArray* self = This(vm, args);
  const Range range = ToRange(vm, self, args[0], args[1]);
  TypedArray* result = NewOfSpecies(vm, self, range.size);
  if (result->type == self->type && result->buffer != self->buffer) {
    MoveBytes(vm, BytesIn(self, range), result->data);
    return result;
  }
  for (uint32_t i = 0; i < range.size; ++i) {
    vm.Charge(1);
    result->Store(i, self->Load(vm, range.begin + i));
  }
  return result;
}

Value Subarray(Vm& vm, const Arguments& args) {
  vm.Charge(3);
  TypedArray* self = This(vm, args);
  const Range range = ToRange(vm, self, args[0], args[1]);
  const uint32_t offset = self->byte_offset + range.begin * ElementSize(self->type);
  if (HasUsualSpecies(vm, self)) {
    return NewTypedArray(vm, self->type, self->buffer->As<ArrayBuffer>(), offset, range.size);
  }
  return ConstructSpecies(vm, self,
                          {self->buffer, Value::Integer(offset), Value::Integer(range.size)}, 0);
}

TypedArray* SortInPlace(Vm& vm, TypedArray* array, Value comparator) {
  if (comparator.IsUndefined()) {
    SortElements(vm, array);
    return array;
  }
  ValueList values(vm);
  vm.ChargeElements(array->length);
  values.Reserve(array->length);
  for (uint32_t i = 0; i < array->length; ++i) {
    vm.Charge(1);
    values.Push(array->Load(vm, i));
  }
  SortWithComparator(vm, values.values(), comparator);
  for (uint32_t i = 0; i < array->length; ++i) {
    vm.Charge(1);
    array->Store(i, values[i]);
  }
  return array;
}

Value Sort(Vm& vm, const Arguments& args) {
  RequireComparator(vm, args[0]);
  return SortInPlace(vm, This(vm, args), args[0]);
}

Value ToSorted(Vm& vm, const Arguments& args) {
  RequireComparator(vm, args[0]);
  return SortInPlace(vm, Copy(vm, This(vm, args)), args[0]);
}

Value With(Vm& vm, const Arguments& args) {
  const TypedArray* self = This(vm, args);
  const double relative = ToIntegerOrInfinity(vm, args[0]);
  const double index = relative < 0 ? relative + self->length : relative;
  const Value converted = ToElementValue(vm, self->type, args[1]);
  if (index < 0 || index >= self->length) ThrowRangeError(vm, "Invalid typed array index");
  TypedArray* copy = Copy(vm, self);
  copy->Store(static_cast<size_t>(index), converted);
  return copy;
}

Value Buffer(Vm& vm, const Arguments& args) {
  return This(vm, args)->buffer;
}

Value ByteLength(Vm& vm, const Arguments& args) {
  return Value::Int(static_cast<int32_t>(BytesOf(This(vm, args))->size()));
}

Value ByteOffset(Vm& vm, const Arguments& args) {
  return Value::Integer(This(vm, args)->byte_offset);
}

Value Length(Vm& vm, const Arguments& args) {
  return Value::Integer(This(vm, args)->length);
}

Value Tag(Vm& vm, const Arguments& args) {
  const auto* array = DynamicCast<TypedArray>(args.this_value);
  return array == nullptr ? Value() : String::FromLatin1(vm, TypedArrayName(array->type));
}

#define V(function, name, length) {name, length, &Query<function>},
constexpr Method kQueries[] = {SANDGLASS_ARRAY_QUERIES(V)};
#undef V

constexpr Method kMethods[] = {
    {"copyWithin", 2, &CopyWithin},
    {"entries", 0, &Iterate<IterationKind::kEntries>},
    {"fill", 1, &Fill},
    {"filter", 1, &Filter},
    {"keys", 0, &Iterate<IterationKind::kKeys>},
    {"map", 1, &Map},
    {"reverse", 0, &Reverse},
    {"set", 1, &Set},
    {"slice", 2, &Slice},
    {"sort", 1, &Sort},
    {"subarray", 2, &Subarray},
    {"toReversed", 0, &ToReversed},
    {"toSorted", 1, &ToSorted},
    {"values", 0, &Iterate<IterationKind::kValues>},
    {"with", 2, &With},
};

constexpr Getter kGetters[] = {{"buffer", &Buffer},
                               {"byteLength", &ByteLength},
                               {"byteOffset", &ByteOffset},
                               {"length", &Length},
                               {"@@toStringTag", &Tag}};

}  // namespace

void InstallTypedArrayPrototype(RealmBuilder& realm) {
  Object* prototype = realm.prototype(Intrinsic::kTypedArray);
  realm.AddMethods(prototype, kQueries);
  realm.AddMethods(prototype, kMethods);
  realm.AddGetters(prototype, kGetters);
  realm.AddAlias(prototype, "@@iterator", "values");
  Vm& vm = realm.vm();
  const Value to_string = realm.prototype(Intrinsic::kArray)->Get(vm, vm.names().to_string);
  realm.AddValue(prototype, "toString", to_string, kMethodAttributes);
}

}  // namespace sandglass
