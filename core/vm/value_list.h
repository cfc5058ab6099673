#pragma once

#include <cstddef>
#include <span>

#include "core/vm/cell.h"

namespace sandglass {

// The std::vector of values, for the native stack. What outgrows its small buffer goes to the
// heap, so the collector sees it and the memory quota counts it.
class ValueList {
 public:
  explicit ValueList(Vm& vm) : vm_(vm) {}
  ValueList(const ValueList&) = delete;
  ValueList& operator=(const ValueList&) = delete;

  void Push(Value value) {
    if (size_ == capacity_) Reserve(2 * capacity_);
    data_[size_++] = value;
  }
  Value Pop() { return data_[--size_]; }
  void Truncate(size_t size) { size_ = size; }
  void Reserve(size_t capacity) {
    if (capacity <= capacity_) return;
    data_ = ValueArray::New(vm_, capacity, values())->data();
    capacity_ = capacity;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Value& operator[](size_t index) { return data_[index]; }
  Value& back() { return data_[size_ - 1]; }
  Value* begin() { return data_; }
  Value* end() { return data_ + size_; }
  std::span<Value> values() { return {data_, size_}; }

 private:
  static constexpr size_t kInlineCapacity = 16;

  Vm& vm_;
  Value* data_ = inline_;
  size_t size_ = 0;
  size_t capacity_ = kInlineCapacity;
  Value inline_[kInlineCapacity];
};

}  // namespace sandglass
