// Allocation and sweeping. Marking is in collector.cc.

#include "core/vm/heap.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

#include "core/vm/errors.h"
#include "core/vm/heap_region.h"
#include "core/vm/long_work.h"

#if defined(__SANITIZE_ADDRESS__) || defined(SANDGLASS_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes)
#endif

namespace sandglass {
namespace {

// Smaller gaps are not worth finding again; they wait for a neighbour to die.
constexpr size_t kMinSpanBytes = 32;
constexpr int kMaxFutileCollections = 4;
constexpr int kDeadCellPattern = 0xDB;
// So that no count of values reaches 2^30, and sums of counts fit in 32 bits.
constexpr size_t kLargestHeapBytes = size_t{8} << 30;

// Each is about a millisecond's work.
constexpr size_t kBlocksSweptPerPiece = 128;
constexpr uint32_t kSpansPerPiece = 16384;
constexpr size_t kBytesFreedPerPiece = size_t{8} << 20;
// An allocator returns a larger cell to the system at once, which would take too long.
constexpr size_t kMaxBytesFreedWhole = size_t{32} << 20;

Cell* MarkAsFree(char* begin, char* end) {
  auto* cell = reinterpret_cast<Cell*>(begin);
  *cell = {CellKind::kFree, 0, static_cast<uint16_t>(end - begin), 0};
  return cell;
}

HeapOptions WithinLargestHeap(HeapOptions options) {
  options.limit_bytes = std::min(options.limit_bytes, kLargestHeapBytes);
  return options;
}

}  // namespace

Heap::Heap(Vm& vm, const HeapOptions& options) : vm_(vm), options_(WithinLargestHeap(options)) {}

Heap::~Heap() {
  for (Region* region : {swept_blocks_, unswept_blocks_, large_cells_, dead_large_cells_}) {
    while (region != nullptr) {
      Region* const next = region->next;
      FreeRegion(region);
      region = next;
    }
  }
}

bool Heap::DismantlePiece() {
  for (Region** regions : {&dead_large_cells_, &large_cells_, &swept_blocks_, &unswept_blocks_}) {
    if (*regions == nullptr) continue;
    FreePieceOf(*regions);
    return true;
  }
  return false;
}

size_t Heap::used_bytes() const {
  return stats_.live_bytes + allocated_since_collection_ - (span_end_ - cursor_);
}

void Heap::Reserve(size_t bytes) {
  if (bytes > options_.limit_bytes) FailAtLimit();
  if (stats_.held_bytes + bytes > options_.limit_bytes) {
    CollectAtLimit();
    if (stats_.held_bytes + bytes > options_.limit_bytes) FailAtLimit();
  }
  stats_.held_bytes += bytes;
  stats_.peak_bytes = std::max(stats_.peak_bytes, stats_.held_bytes);
}

Cell* Heap::AllocateSlowly(CellKind kind, size_t bytes, uint32_t extent) {
  if (bytes > options_.limit_bytes) FailAtLimit();
  // A test can thus also pause a run at every allocation, and end it at any.
  if (options_.collect_at_every_allocation) GiveWay(vm_);
  if (allocated_since_collection_ >= collection_threshold_ ||
      options_.collect_at_every_allocation) {
    Collect();
  }
  const bool small = bytes <= kMaxSmallCellBytes;
  Cell* cell = small ? AllocateSmall(bytes) : AllocateLarge(bytes);
  if (cell == nullptr) {
    CollectAtLimit();
    cell = small ? AllocateSmall(bytes) : AllocateLarge(bytes);
    if (cell == nullptr) FailAtLimit();
  }
  *cell = {kind, 0, static_cast<uint16_t>(small ? bytes : 0), extent};
  return cell;
}

Cell* Heap::AllocateSmall(size_t bytes) {
  CloseSpan();
  if (!OpenSpan(bytes)) return nullptr;
  auto* cell = reinterpret_cast<Cell*>(cursor_);
  cursor_ += bytes;
  if (options_.collect_at_every_allocation) CloseSpan();
  return cell;
}

Cell* Heap::AllocateLarge(size_t bytes) {
  Region* region = TryNewRegion(sizeof(Region) + bytes);
  if (region == nullptr) return nullptr;
  region->next = large_cells_;
  large_cells_ = region;
  allocated_since_collection_ += bytes;
  return region->first_cell();
}

void Heap::CloseSpan() {
  if (cursor_ != span_end_) MarkAsFree(cursor_, span_end_);
  cursor_ = nullptr;
  span_end_ = nullptr;
}

bool Heap::OpenSpan(size_t bytes) {
  while (free_spans_ != nullptr || unswept_blocks_ != nullptr) {
    if (free_spans_ == nullptr) {
      if (unswept_blocks_->place % kBlocksSweptPerPiece == 0) GiveWay(vm_);
      SweepNextBlock();
      continue;
    }
    FreeSpan* const span = free_spans_;
    if (span->extent % kSpansPerPiece == 0) GiveWay(vm_);
    free_spans_ = span->next;
    if (span->cell_size < bytes) continue;
    cursor_ = reinterpret_cast<char*>(span);
    span_end_ = cursor_ + span->cell_size;
    allocated_since_collection_ += span->cell_size;
    ASAN_UNPOISON_MEMORY_REGION(cursor_, span->cell_size);
    return true;
  }

  // Blocks grow with the heap, so that a small execution holds little.
  const size_t block_bytes = std::clamp(std::bit_floor(block_bytes_ / 4),
                                        MemorySource::kMinBlockBytes, MemorySource::kMaxBlockBytes);
  Region* block = TryNewRegion(block_bytes);
  if (block == nullptr) block = TryNewRegion(MemorySource::kMinBlockBytes);
  if (block == nullptr) return false;
  block->PutFirstIn(swept_blocks_);
  block_bytes_ += block->bytes;
  cursor_ = block->begin();
  span_end_ = block->end();
  allocated_since_collection_ += span_end_ - cursor_;
  return true;
}

// Joins each run of dead cells into a free span. Returns whether any cell is alive.
bool Heap::SweepBlock(Region* block) {
  const auto cell_at = [](char* address) { return reinterpret_cast<Cell*>(address); };
  char* const end = block->end();
  char* address = block->begin();
  bool any_alive = false;
  while (address < end) {
    if (cell_at(address)->Has(Cell::kMarked)) {
      cell_at(address)->flags &= ~Cell::kMarked;
      address += cell_at(address)->cell_size;
      any_alive = true;
      continue;
    }
    char* const run = address;
    while (address < end && !cell_at(address)->Has(Cell::kMarked)) {
      address += cell_at(address)->cell_size;
    }
    const size_t bytes = address - run;
    ASAN_UNPOISON_MEMORY_REGION(run, bytes);
    if (options_.collect_at_every_allocation) std::memset(run, kDeadCellPattern, bytes);
    auto* span = static_cast<FreeSpan*>(MarkAsFree(run, address));
    if (bytes < kMinSpanBytes) continue;
    span->extent = free_spans_ != nullptr ? free_spans_->extent + 1 : 1;
    span->next = free_spans_;
    free_spans_ = span;
    ASAN_POISON_MEMORY_REGION(span + 1, bytes - sizeof(FreeSpan));
  }
  return any_alive;
}

void Heap::SweepNextBlock() {
  Region* const block = unswept_blocks_;
  unswept_blocks_ = block->next;
  SweepBlock(block);
  block->PutFirstIn(swept_blocks_);
}

// Sweeps what allocation has not come to, and gives back the blocks that are empty.
void Heap::FinishSweeping() {
  while (unswept_blocks_ != nullptr) {
    if (unswept_blocks_->place % kBlocksSweptPerPiece == 0) GiveWay(vm_);
    Region* const block = unswept_blocks_;
    unswept_blocks_ = block->next;
    if (SweepBlock(block)) {
      block->PutFirstIn(swept_blocks_);
    } else {
      free_spans_ = free_spans_->next;
      block_bytes_ -= block->bytes;
      FreeRegion(block);
    }
  }
}

void Heap::SweepLargeCells() {
  Pacer pacer(vm_, kHashedEntriesPerPiece);
  Region** link = &large_cells_;
  while (Region* const region = *link) {
    Cell* const cell = region->first_cell();
    if (cell->Has(Cell::kMarked)) {
      cell->flags &= ~Cell::kMarked;
      stats_.live_bytes += region->bytes;
      link = &region->next;
    } else {
      *link = region->next;
      region->next = std::exchange(dead_large_cells_, region);
    }
    pacer.Count();
  }
  while (dead_large_cells_ != nullptr) {
    FreePieceOf(dead_large_cells_);
    if (dead_large_cells_ != nullptr) GiveWay(vm_);
  }
}

void Heap::FreePieceOf(Region*& regions) {
  for (size_t freed = 0; regions != nullptr && freed < kBytesFreedPerPiece;) {
    const size_t left = regions->bytes - sizeof(Region) - discarded_bytes_;
    if (freed > 0 && left > kBytesFreedPerPiece) return;
    if (regions->bytes > kMaxBytesFreedWhole && left > kBytesFreedPerPiece && options_.source) {
      options_.source->Discard(regions->begin() + discarded_bytes_, kBytesFreedPerPiece);
      discarded_bytes_ += kBytesFreedPerPiece;
      return;
    }
    freed += left;
    discarded_bytes_ = 0;
    FreeRegion(std::exchange(regions, regions->next));
  }
}

Heap::Region* Heap::TryNewRegion(size_t bytes) {
  if (stats_.held_bytes + bytes > options_.limit_bytes) return nullptr;
  void* memory = options_.source != nullptr ? options_.source->Allocate(bytes) : std::malloc(bytes);
  if (memory == nullptr) return nullptr;
  stats_.held_bytes += bytes;
  stats_.peak_bytes = std::max(stats_.peak_bytes, stats_.held_bytes);
  auto* region = static_cast<Region*>(memory);
  region->bytes = bytes;
  return region;
}

void Heap::FreeRegion(Region* region) {
  stats_.held_bytes -= region->bytes;
  ASAN_UNPOISON_MEMORY_REGION(region, region->bytes);
  if (options_.source != nullptr) {
    options_.source->Free(region, region->bytes);
  } else {
    std::free(region);
  }
}

// A program that lives so near its limit that it does little but collect has run out of memory.
void Heap::CollectAtLimit() {
  const bool futile =
      allocated_since_collection_ < stats_.live_bytes / 16 && !options_.collect_at_every_allocation;
  futile_collections_ = futile ? futile_collections_ + 1 : 0;
  if (futile_collections_ > kMaxFutileCollections) FailAtLimit();
  Collect();
  FinishSweeping();
}

void Heap::FailAtLimit() const {
  throw Abort{ErrorCode::kMemory, "the program needs more than its memory quota of " +
                                      std::to_string(options_.limit_bytes) + " bytes"};
}

}  // namespace sandglass
