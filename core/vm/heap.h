// One execution's memory. Cells of all sizes are bump-allocated from the free spans of blocks; a
// non-moving mark-and-sweep collector finds those spans. It is conservative over the stacks and
// precise everywhere else.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/vm/cell.h"

namespace sandglass {

// Where a heap gets its memory: a pool, or a segment of a caller's buffer.
class MemorySource {
 public:
  // Blocks come in powers of two between these sizes. Large cells come in any size.
  static constexpr size_t kMinBlockBytes = 4096;
  static constexpr size_t kMaxBlockBytes = 32768;

  // Returns memory aligned to 8 bytes, or null if there is none.
  virtual void* Allocate(size_t bytes) = 0;
  virtual void Free(void* memory, size_t bytes) = 0;
  // A part of a very large cell that will soon be freed, and is not read again.
  virtual void Discard(void* /*memory*/, size_t /*bytes*/) {}

 protected:
  ~MemorySource() = default;
};

// Told of every reference that a live cell holds.
class Tracer {
 public:
  void Visit(const Cell* cell) {
    if (cell != nullptr && !cell->Has(Cell::kMarked)) Mark(const_cast<Cell*>(cell));
  }
  void Visit(Value value) {
    if (value.IsCell()) Visit(value.AsCell());
  }
  void VisitAll(std::span<const Value> values) {
    for (const Value value : values) Visit(value);
  }
  // For each of a list of any length, outside the heap. May give way, as long_work.h describes.
  void VisitOneOfMany(const Cell* cell);

 private:
  friend class Heap;

  explicit Tracer(Vm& vm) : vm_(vm) {}
  ~Tracer();

  void Mark(Cell* cell) {
    cell->flags |= Cell::kMarked;
    if (top_ == end_) OpenNextChunk();
    *top_++ = cell;
  }
  void OpenNextChunk();
  bool ReopenFullChunk();

  Vm& vm_;
  size_t visited_of_many_ = 0;
  // Marked cells whose own references are still to be visited: a stack, in chunks so that growing
  // it copies nothing.
  std::vector<Cell**> chunks_;
  size_t chunks_in_use_ = 0;
  Cell** begin_ = nullptr;
  Cell** top_ = nullptr;
  Cell** end_ = nullptr;
};

struct HeapOptions {
  size_t limit_bytes = size_t{64} << 20;
  MemorySource* source = nullptr;  // Outlives the heap. Null means malloc.
  bool collect_at_every_allocation = false;
  bool never_collect = false;  // For the realm, which is frozen whole.
};

struct HeapStats {
  size_t held_bytes = 0;  // Counted against the limit now.
  size_t peak_bytes = 0;
  size_t live_bytes = 0;  // What the last collection found.
  size_t live_cells = 0;
  size_t collections = 0;
};

class Heap {
 public:
  static constexpr size_t kMaxSmallCellBytes = 2048;

  Heap(Vm& vm, const HeapOptions& options);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // Returns a cell with only its header set. The caller sets every traced field before it
  // allocates again. May collect, and throws Abort at the limit.
  template <typename T>
  SANDGLASS_INLINE T* Allocate(CellKind kind, size_t bytes = sizeof(T), uint32_t extent = 0) {
    bytes = (bytes + 7) & ~size_t{7};
    if (T* cell = TryAllocate<T>(kind, bytes, extent)) [[likely]] {
      return cell;
    }
    return static_cast<T*>(AllocateSlowly(kind, bytes, extent));
  }
  // The same, but returns null rather than do any slow work. `bytes` is a multiple of 8.
  template <typename T>
  SANDGLASS_INLINE T* TryAllocate(CellKind kind, size_t bytes, uint32_t extent) {
    if (bytes > static_cast<size_t>(span_end_ - cursor_)) return nullptr;
    auto* cell = reinterpret_cast<Cell*>(cursor_);
    cursor_ += bytes;
    *cell = {kind, 0, static_cast<uint16_t>(bytes), extent};
    if (cell == nullptr) __builtin_unreachable();
    return static_cast<T*>(cell);
  }

  // Counts memory that the program causes outside the heap against the same limit.
  void Reserve(size_t bytes);
  void Release(size_t bytes) { stats_.held_bytes -= bytes; }

  void Collect();
  // Makes every cell immortal. Nothing may be allocated afterwards.
  void Freeze();
  // Frees about a millisecond's worth of the heap, live or not, which leaves it fit only to be
  // destroyed. Returns whether any is left.
  bool DismantlePiece();

  const HeapStats& stats() const { return stats_; }
  size_t limit_bytes() const { return options_.limit_bytes; }
  // The bytes of all cells, live or not yet collected.
  size_t used_bytes() const;

 private:
  struct Region;

  // The least that may be allocated between collections.
  static constexpr size_t kMinThreshold = size_t{1} << 20;

  Cell* AllocateSlowly(CellKind kind, size_t bytes, uint32_t extent);
  Cell* AllocateSmall(size_t bytes);
  Cell* AllocateLarge(size_t bytes);
  void CloseSpan();
  bool OpenSpan(size_t bytes);
  bool SweepBlock(Region* block);
  void SweepNextBlock();
  void FinishSweeping();
  void SweepLargeCells();
  Region* TryNewRegion(size_t bytes);
  void FreeRegion(Region* region);
  void FreePieceOf(Region*& regions);
  void CollectAtLimit();
  void MarkFromStacks(Tracer& tracer);
  void Drain(Tracer& tracer);
  [[noreturn]] void FailAtLimit() const;

  struct FreeSpan;

  char* cursor_ = nullptr;
  char* span_end_ = nullptr;
  Vm& vm_;
  const HeapOptions options_;
  HeapStats stats_;
  FreeSpan* free_spans_ = nullptr;
  Region* swept_blocks_ = nullptr;
  Region* unswept_blocks_ = nullptr;
  Region* large_cells_ = nullptr;
  Region* dead_large_cells_ = nullptr;
  size_t discarded_bytes_ = 0;  // Of the region that FreePieceOf is at.
  size_t block_bytes_ = 0;
  size_t allocated_since_collection_ = 0;
  size_t collection_threshold_ = kMinThreshold;
  int futile_collections_ = 0;
};

}  // namespace sandglass
