#pragma once

#include <atomic>
#include <cstdint>

namespace sandglass::server {

// The bytes that a tenant or the node holds. Any thread.
class MemoryAccount {
 public:
  explicit MemoryAccount(MemoryAccount* parent = nullptr) : parent_(parent) {}

  // Negative to give bytes back.
  void Add(int64_t bytes) {
    if (bytes == 0) return;
    used_.fetch_add(bytes, std::memory_order_relaxed);
    if (parent_ != nullptr) parent_->Add(bytes);
  }

  uint64_t used() const { return used_.load(std::memory_order_relaxed); }

 private:
  MemoryAccount* const parent_;
  std::atomic<int64_t> used_ = 0;
};

}  // namespace sandglass::server
