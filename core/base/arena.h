// Memory that is taken in many small pieces and released all at once.

#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>

namespace sandglass {

// Runs no destructors. It takes its first block when it is first used.
class Arena {
 public:
  explicit Arena(size_t first_block_bytes = 4096)
      : memory_(first_block_bytes, std::pmr::new_delete_resource()) {}

  template <typename T, typename... Arguments>
  T* New(Arguments&&... arguments) {
    return new (Allocate<T>(1)) T(std::forward<Arguments>(arguments)...);
  }

  // The elements are value-initialized.
  template <typename T>
  std::span<T> NewArray(size_t count) {
    if (count == 0) return {};
    T* elements = Allocate<T>(count);
    std::uninitialized_value_construct_n(elements, count);
    return {elements, count};
  }

  template <typename T>
  std::span<T> Copy(std::span<const T> items) {
    if (items.empty()) return {};
    T* elements = Allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), elements);
    return {elements, items.size()};
  }

  // For std::pmr containers.
  std::pmr::memory_resource* resource() { return &memory_; }
  // What the functions above have handed out.
  size_t size_bytes() const { return size_bytes_; }

 private:
  template <typename T>
  T* Allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    size_bytes_ += sizeof(T) * count;
    return static_cast<T*>(memory_.allocate(sizeof(T) * count, alignof(T)));
  }

  std::pmr::monotonic_buffer_resource memory_;
  size_t size_bytes_ = 0;
};

}  // namespace sandglass
