#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/base/arena.h"

namespace sandglass::sandscript {

// A list that grows in an arena. A copy shares its elements with the original.
template <typename T>
class List {
 public:
  void Add(Arena& arena, T element) {
    if (size_ == capacity_) {
      capacity_ = std::max(2 * capacity_, 2U);
      T* larger = arena.NewArray<T>(capacity_).data();
      std::copy_n(elements_, size_, larger);
      elements_ = larger;
    }
    elements_[size_++] = element;
  }
  void RemoveLast() { --size_; }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return elements_; }
  T* end() const { return elements_ + size_; }
  T& operator[](size_t index) const { return elements_[index]; }
  T& back() const { return elements_[size_ - 1]; }

 private:
  T* elements_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace sandglass::sandscript
