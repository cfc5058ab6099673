// The marking half of the collector.

#include <algorithm>
#include <span>
#include <vector>

#include "core/vm/frame.h"
#include "core/vm/heap.h"
#include "core/vm/heap_region.h"
#include "core/vm/long_work.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kCellsPerChunk = 2048;
// About a millisecond, if each is to memory that the processor has not cached.
constexpr size_t kReferencesPerPiece = 16384;
constexpr size_t kWordsPerPiece = 131072;  // Of the stacks, read or compared.

// Adds each word as an address, whether it is a Value or a bare pointer.
__attribute__((no_sanitize("address", "thread"))) void AddWords(const void* begin, const void* end,
                                                                std::vector<char*>& addresses,
                                                                Pacer& pacer) {
  constexpr uint64_t kLowestAddress = 4096;
  const uintptr_t aligned = (reinterpret_cast<uintptr_t>(begin) + 7) & ~uintptr_t{7};
  for (const auto* word = reinterpret_cast<const uint64_t*>(aligned); word < end; ++word) {
    const Value value = Value::FromBits(*word);
    const bool pointer = value.IsCell() || (value.tag() == 0 && value.bits() >= kLowestAddress);
    if (pointer) addresses.push_back(value.AsPointer<char>());
    pacer.Count();
  }
}

// Not inlined, so that the registers which its caller saved lie above its frame.
__attribute__((noinline)) void AddNativeStack(const Stacks& stacks, std::vector<char*>& addresses,
                                              Pacer& pacer) {
  AddWords(__builtin_frame_address(0), stacks.native.data() + stacks.native.size(), addresses,
           pacer);
}

// Calls `visit` with pieces of `items`.
template <typename T, typename Visit>
void VisitInPieces(std::span<T> items, Pacer& pacer, Visit visit) {
  while (!items.empty()) {
    const size_t count = std::min(items.size(), kReferencesPerPiece);
    visit(items.first(count));
    items = items.subspan(count);
    pacer.Count(count);
  }
}

void TraceLargeCell(Tracer& tracer, Cell* cell, Pacer& pacer) {
  if (cell->kind == CellKind::kValueArray) {
    VisitInPieces(static_cast<ValueArray*>(cell)->values(), pacer,
                  [&](std::span<const Value> values) { tracer.VisitAll(values); });
  } else if (cell->kind == CellKind::kPropertyTable) {
    const auto* table = static_cast<PropertyTable*>(cell);
    VisitInPieces(std::span(table->keys(), table->count()), pacer, [&](auto keys) {
      for (const PropertyKey key : keys) tracer.Visit(key.raw());
    });
  } else {
    TraceCell(tracer, cell);
    const bool has_registers = cell->kind == CellKind::kCoroutine;
    pacer.Count(has_registers ? cell->extent : 1);
  }
}

}  // namespace

Tracer::~Tracer() {
  for (Cell** chunk : chunks_) delete[] chunk;
}

void Tracer::VisitOneOfMany(const Cell* cell) {
  Visit(cell);
  if (++visited_of_many_ % kReferencesPerPiece == 0) GiveWay(vm_);
}

void Tracer::OpenNextChunk() {
  if (chunks_in_use_ == chunks_.size()) {
    chunks_.push_back(nullptr);
    chunks_.back() = new Cell*[kCellsPerChunk];
  }
  begin_ = chunks_[chunks_in_use_++];
  end_ = begin_ + kCellsPerChunk;
  top_ = begin_;
}

// Requires that the current chunk is empty. False if there is none before it.
bool Tracer::ReopenFullChunk() {
  if (chunks_in_use_ <= 1) return false;
  begin_ = chunks_[--chunks_in_use_ - 1];
  end_ = begin_ + kCellsPerChunk;
  top_ = end_;
  return true;
}

void Heap::Collect() {
  if (options_.never_collect) return;
  CloseSpan();
  FinishSweeping();  // From here, every cell that is not free can safely be traced.
  free_spans_ = nullptr;

  Tracer tracer(vm_);
  MarkFromStacks(tracer);
  vm_.TraceRoots(tracer);
  Drain(tracer);
  vm_.ForgetUnmarked();

  SweepLargeCells();
  unswept_blocks_ = swept_blocks_;
  swept_blocks_ = nullptr;
  if (options_.collect_at_every_allocation) FinishSweeping();
  ++stats_.collections;
  allocated_since_collection_ = 0;

  // Marking costs in proportion to what is alive, so allowing a multiple of that to be allocated
  // bounds its share of the time. Large heaps trade some of that for memory.
  constexpr size_t kMostExtraBytes = size_t{32} << 20;
  const size_t live = stats_.live_bytes + vm_.stack_bytes();
  collection_threshold_ = std::max(kMinThreshold, live + std::min(2 * live, kMostExtraBytes));
}

void Heap::MarkFromStacks(Tracer& tracer) {
  __builtin_unwind_init();  // Spills the callee-saved registers into this frame.
  const Stacks& stacks = vm_.stacks_;
  std::vector<char*> addresses;
  addresses.reserve(vm_.stack_bytes() / sizeof(Value));
  Pacer pacer(vm_, kWordsPerPiece);
  if (!stacks.native.empty()) AddNativeStack(stacks, addresses, pacer);
  if (vm_.frame() != nullptr) {
    AddWords(stacks.registers.data(), vm_.frame()->top, addresses, pacer);
  }
  std::sort(addresses.begin(), addresses.end(), [&](const char* left, const char* right) {
    pacer.Count();
    return left < right;
  });

  for (Region* region = large_cells_; region != nullptr; region = region->next) {
    pacer.Count(kWordsPerPiece / kReferencesPerPiece);
    const auto address = std::lower_bound(addresses.begin(), addresses.end(), region->begin());
    if (address != addresses.end() && *address <= region->end()) tracer.Visit(region->first_cell());
  }
  for (Region* block = swept_blocks_; block != nullptr; block = block->next) {
    auto address = std::lower_bound(addresses.begin(), addresses.end(), block->begin());
    char* start = block->begin();
    for (; address != addresses.end() && *address < block->end(); ++address) {
      auto* cell = reinterpret_cast<Cell*>(start);
      while (start + cell->cell_size <= *address) {
        start += cell->cell_size;
        cell = reinterpret_cast<Cell*>(start);
        pacer.Count();
      }
      if (cell->kind != CellKind::kFree) tracer.Visit(cell);
      pacer.Count();
    }
  }
}

void Heap::Drain(Tracer& tracer) {
  // A cell has at most one reference for each word.
  constexpr size_t kBytesPerPiece = 2 * kReferencesPerPiece * sizeof(Value);
  Pacer large_cells(vm_, kReferencesPerPiece);
  size_t cells = 0;
  size_t bytes = 0;
  size_t end_of_piece = kBytesPerPiece;
  while (tracer.top_ != tracer.begin_ || tracer.ReopenFullChunk()) {
    Cell* const cell = *--tracer.top_;
    ++cells;
    if (cell->cell_size == 0) [[unlikely]] {
      TraceLargeCell(tracer, cell, large_cells);
      continue;
    }
    bytes += cell->cell_size;
    TraceCell(tracer, cell);
    if (bytes < end_of_piece) continue;
    end_of_piece = bytes + kBytesPerPiece;
    GiveWay(vm_);
  }
  stats_.live_cells = cells;
  stats_.live_bytes = bytes;
}

void Heap::Freeze() {
  const auto freeze = [](Cell* cell) {
    cell->flags |= Cell::kMarked | Cell::kImmortal;
    // With no room for a slot, no cache can add a property behind the checks' back.
    if (cell->kind >= CellKind::kObject) cell->extent = 0;
    // Executions must not come to share a shape with an object that they may not write to.
    if (cell->kind == CellKind::kShape) static_cast<Shape*>(cell)->last_transition = nullptr;
  };
  CloseSpan();
  for (Region* region = large_cells_; region != nullptr; region = region->next) {
    freeze(region->first_cell());
  }
  for (Region* block = swept_blocks_; block != nullptr; block = block->next) {
    for (char* address = block->begin(); address < block->end();) {
      auto* cell = reinterpret_cast<Cell*>(address);
      freeze(cell);
      address += cell->cell_size;
    }
  }
  swept_blocks_ = nullptr;
  large_cells_ = nullptr;
}

}  // namespace sandglass
