#include "core/session/heap_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

namespace sandglass {
namespace {

constexpr size_t kMaxIdleBytes = size_t{8} << 20;

}  // namespace

BlockPool::~BlockPool() {
  for (IdleBlock* block : lists_) {
    while (block) std::free(std::exchange(block, block->next));
  }
}

BlockPool::IdleBlock** BlockPool::ListFor(size_t bytes) {
  const bool is_block = bytes >= MemorySource::kMinBlockBytes &&
                        bytes <= MemorySource::kMaxBlockBytes && std::has_single_bit(bytes);
  return is_block ? &lists_[bytes / MemorySource::kMinBlockBytes - 1] : nullptr;
}

void* BlockPool::Take(size_t bytes) {
  IdleBlock** list = ListFor(bytes);
  if (!list || !*list) return std::malloc(bytes);
  idle_bytes_ -= bytes;
  return std::exchange(*list, (*list)->next);
}

void BlockPool::Give(void* memory, size_t bytes) {
  IdleBlock** list = ListFor(bytes);
  if (!list || idle_bytes_ + bytes > kMaxIdleBytes) return std::free(memory);
  idle_bytes_ += bytes;
  *list = new (memory) IdleBlock{*list};
}

void* PooledMemory::Allocate(size_t bytes) {
  return pool_ ? pool_->Take(bytes) : std::malloc(bytes);
}

void PooledMemory::Free(void* memory, size_t bytes) {
  pool_ ? pool_->Give(memory, bytes) : std::free(memory);
}

void PooledMemory::Discard(void* memory, size_t bytes) {
  const auto page = static_cast<size_t>(getpagesize());
  if (std::align(page, page, memory, bytes)) madvise(memory, bytes - bytes % page, MADV_DONTNEED);
}

SegmentMemory::SegmentMemory(std::span<std::byte> segment) {
  void* start = segment.data();
  size_t bytes = segment.size();
  if (std::align(alignof(Gap), sizeof(Gap), start, bytes)) {
    gaps_ = new (start) Gap{bytes - bytes % sizeof(Gap), nullptr};
  }
}

void* SegmentMemory::Allocate(size_t bytes) {
  bytes = RoundUp(bytes);
  for (Gap** link = &gaps_; *link; link = &(*link)->next) {
    Gap* gap = *link;
    if (gap->bytes < bytes) continue;
    gap->bytes -= bytes;
    if (gap->bytes == 0) *link = gap->next;
    return gap->end();
  }
  return nullptr;
}

void SegmentMemory::Free(void* memory, size_t bytes) {
  Gap* before = nullptr;
  Gap** link = &gaps_;
  while (*link && *link < memory) {
    before = *link;
    link = &before->next;
  }
  *link = new (memory) Gap{RoundUp(bytes), *link};
  for (Gap* gap : {*link, before}) {
    if (gap && gap->end() == reinterpret_cast<std::byte*>(gap->next)) {
      *gap = {gap->bytes + gap->next->bytes, gap->next->next};
    }
  }
}

}  // namespace sandglass
