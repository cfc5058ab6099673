#pragma once

#include <type_traits>
#include <utility>

namespace sandglass::sandscript {

// Gives a variable another value until the end of the enclosing block.
template <typename T>
class ScopedChange {
 public:
  ScopedChange(T& variable, std::type_identity_t<T> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~ScopedChange() { variable_ = std::move(saved_); }
  ScopedChange(const ScopedChange&) = delete;
  ScopedChange& operator=(const ScopedChange&) = delete;

 private:
  T& variable_;
  T saved_;
};

}  // namespace sandglass::sandscript
