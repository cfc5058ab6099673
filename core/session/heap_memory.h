// Where an execution's heap gets its memory.

#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/vm/heap.h"

namespace sandglass {

// The idle heap blocks of one thread. Every block comes from malloc, so it may be given to another
// pool, or freed.
class BlockPool {
 public:
  BlockPool() = default;
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool();

  // Any size; only those of blocks are kept.
  void* Take(size_t bytes);
  void Give(void* memory, size_t bytes);

 private:
  struct IdleBlock {
    IdleBlock* next;
  };

  IdleBlock** ListFor(size_t bytes);

  std::array<IdleBlock*, MemorySource::kMaxBlockBytes / MemorySource::kMinBlockBytes> lists_{};
  size_t idle_bytes_ = 0;
};

// Uses the pool of the thread that is running the execution, or malloc when there is none.
class PooledMemory final : public MemorySource {
 public:
  void set_pool(BlockPool* pool) { pool_ = pool; }

  void* Allocate(size_t bytes) override;
  void Free(void* memory, size_t bytes) override;
  void Discard(void* memory, size_t bytes) override;

 private:
  BlockPool* pool_ = nullptr;
};

// Uses a part of the embedder's buffer, and touches nothing outside it.
class SegmentMemory final : public MemorySource {
 public:
  explicit SegmentMemory(std::span<std::byte> segment);

  void* Allocate(size_t bytes) override;
  void Free(void* memory, size_t bytes) override;

 private:
  struct alignas(16) Gap {
    std::byte* end() { return reinterpret_cast<std::byte*>(this) + bytes; }

    size_t bytes;
    Gap* next;
  };

  static size_t RoundUp(size_t bytes) { return (bytes + sizeof(Gap) - 1) & ~(sizeof(Gap) - 1); }

  Gap* gaps_ = nullptr;  // In order of address; no two touch.
};

}  // namespace sandglass
