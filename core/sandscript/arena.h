// The memory of one compilation, released all at once.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

namespace sandglass::sandscript {

// Runs no destructors.
class Arena {
 public:
  template <typename T>
  T* New() {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (memory_.allocate(sizeof(T), alignof(T))) T;
  }

  // The elements are left uninitialized.
  template <typename T>
  std::span<T> NewArray(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return {static_cast<T*>(memory_.allocate(sizeof(T) * count, alignof(T))), count};
  }

  std::pmr::memory_resource* resource() { return &memory_; }

 private:
  // Enough for a typical program.
  static constexpr size_t kFirstBlockBytes = size_t{32} * 1024;

  std::pmr::monotonic_buffer_resource memory_{kFirstBlockBytes, std::pmr::new_delete_resource()};
};

// A list that grows in an arena. A copy shares its elements with the original.
template <typename T>
class List {
 public:
  void Add(Arena& arena, T element) {
    if (size_ == capacity_) {
      capacity_ = std::max(2 * capacity_, 2U);
      T* larger = arena.NewArray<T>(capacity_).data();
      std::uninitialized_copy_n(elements_, size_, larger);
      elements_ = larger;
    }
    new (&elements_[size_++]) T(element);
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
