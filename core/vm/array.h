#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/vm/object.h"
#include "core/vm/vm.h"

namespace sandglass {

// A dense array keeps its elements in one run, with Empty for a hole; they all have default
// attributes, and the array is extensible. Any other array is sparse: its elements are ordinary
// properties, and its size() is 0.
class Array : public Object {
 public:
  static const ObjectClass kClass;
  static constexpr uint8_t kSparse = 8;
  static constexpr uint8_t kLengthReadOnly = 16;

  // An empty array with room for `capacity` elements.
  static Array* New(Vm& vm, size_t capacity = 0);
  static Array* New(Vm& vm, std::span<const Value> elements);

  uint32_t length() const { return is_dense() ? size_ : sparse_length_; }
  bool is_dense() const { return !Has(kSparse); }
  // Dense, with the usual prototype and no other properties. So a hole reads as undefined, and
  // neither iterating it nor making another of its species can run script. Script can end this.
  bool IsPlain(const Vm& vm) const { return HasUsualShape(vm, this, Intrinsic::kArray); }

  // The dense elements. Script may change all of these: read them again after any call.
  uint32_t size() const { return size_; }
  uint32_t capacity() const { return capacity_; }
  Value* data() const { return elements_; }
  std::span<Value> elements() const { return {elements_, size_}; }

  // These require is_dense(), and pay no fuel for amortized growth.
  void Push(Vm& vm, Value value) {
    if (size_ == capacity_) Grow(vm, size_t{size_} + 1);
    elements_[size_++] = value;
  }
  // Requires size() > 0. Returns Empty for a hole.
  Value Pop() {
    const Value last = elements_[--size_];
    elements_[size_] = Value::Empty();
    return last;
  }
  void Reserve(Vm& vm, size_t capacity) {
    if (capacity > capacity_) Grow(vm, capacity);
  }
  // New elements are holes.
  void Resize(Vm& vm, size_t size);
  // Each takes amortized time in proportion to `count`. New elements are holes.
  void RemoveFront(uint32_t count);
  void InsertFront(Vm& vm, uint32_t count);

  // For any array. A great length makes it sparse. False if the length is read-only, or an
  // element cannot be deleted.
  [[nodiscard]] bool TrySetLength(Vm& vm, uint32_t length);
  void MakeSparse(Vm& vm);

  // Its elements are in its own cell; the caller writes the first `size` before allocating again.
  SANDGLASS_INLINE static Array* NewInline(Vm& vm, uint32_t size, uint32_t capacity) {
    auto* array =
        vm.heap().Allocate<Array>(CellKind::kArray, sizeof(Array) + capacity * sizeof(Value));
    array->Initialize(vm.realm()[Intrinsic::kArray].instance_shape, nullptr);
    array->elements_ = reinterpret_cast<Value*>(array + 1);
    array->size_ = size;
    array->capacity_ = capacity;
    array->front_ = 0;
    array->sparse_length_ = 0;
    return array;
  }
  void Trace(Tracer& tracer) const;

 private:
  bool TryTruncateSparse(Vm& vm, uint32_t new_length);
  void Grow(Vm& vm, size_t capacity);
  void MoveTo(Vm& vm, size_t front, size_t capacity);

  Value* elements_;
  uint32_t size_;
  uint32_t capacity_;
  uint32_t front_;  // Free values before the first element.
  uint32_t sparse_length_;
};

// The array, or null if `value` is anything else.
inline Array* AsArray(Value value) {
  return value.IsObject() && value.AsObject()->IsArray() ? value.AsPointer<Array>() : nullptr;
}

}  // namespace sandglass
