// The marking half of the collector.

#include <algorithm>
#include <cstdlib>
#include <new>
#include <vector>

#include "core/vm/frame.h"
#include "core/vm/heap.h"
#include "core/vm/heap_region.h"
#include "core/vm/long_work.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// Adds each word as an address, whether it is a Value or a bare pointer.
__attribute__((no_sanitize("address", "thread"))) void AddWords(const void* begin, const void* end,
                                                                std::vector<char*>& addresses) {
  constexpr uint64_t kLowestAddress = 4096;
  const uintptr_t aligned = (reinterpret_cast<uintptr_t>(begin) + 7) & ~uintptr_t{7};
  for (const auto* word = reinterpret_cast<const uint64_t*>(aligned); word < end; ++word) {
    const Value value = Value::FromBits(*word);
    const bool pointer = value.IsCell() || (value.tag() == 0 && value.bits() >= kLowestAddress);
    if (pointer) addresses.push_back(value.AsPointer<char>());
  }
}

// Not inlined, so that the registers which its caller saved lie above its frame.
__attribute__((noinline)) void AddNativeStack(const Stacks& stacks, std::vector<char*>& addresses) {
  AddWords(__builtin_frame_address(0), stacks.native.data() + stacks.native.size(), addresses);
}

}  // namespace

Tracer::~Tracer() {
  std::free(begin_);
}

void Tracer::Grow() {
  const size_t size = top_ - begin_;
  const size_t capacity = std::max<size_t>(1024, 2 * size);
  auto* cells = static_cast<Cell**>(std::realloc(begin_, capacity * sizeof(Cell*)));
  if (cells == nullptr) throw std::bad_alloc();
  begin_ = cells;
  top_ = cells + size;
  end_ = cells + capacity;
}

void Heap::Collect() {
  if (options_.never_collect) return;
  CloseSpan();
  FinishSweeping();  // From here, every cell that is not free can safely be traced.
  free_spans_ = nullptr;

  Tracer tracer;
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
  const size_t live = stats_.live_bytes;
  collection_threshold_ = std::max(kMinThreshold, live + std::min(2 * live, kMostExtraBytes));
}

void Heap::MarkFromStacks(Tracer& tracer) {
  __builtin_unwind_init();  // Spills the callee-saved registers into this frame.
  const Stacks& stacks = vm_.stacks_;
  std::vector<char*> addresses;
  if (!stacks.native.empty()) AddNativeStack(stacks, addresses);
  if (vm_.frame() != nullptr) AddWords(stacks.registers.data(), vm_.frame()->top, addresses);
  std::sort(addresses.begin(), addresses.end());

  for (Region* region = large_cells_; region != nullptr; region = region->next) {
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
      }
      if (cell->kind != CellKind::kFree) tracer.Visit(cell);
    }
  }
}

void Heap::Drain(Tracer& tracer) {
  size_t cells = 0;
  size_t bytes = 0;
  while (tracer.top_ != tracer.begin_) {
    Cell* const cell = *--tracer.top_;
    bytes += cell->cell_size;
    if (cell->cell_size == 0 && cell->kind == CellKind::kValueArray) {
      const std::span<const Value> values = static_cast<ValueArray*>(cell)->values();
      InPieces(vm_, values.size(), kCellsPerTurn, [&](size_t begin, size_t end) {
        tracer.VisitAll(values.subspan(begin, end - begin));
      });
    } else {
      TraceCell(tracer, cell);
    }
    if (++cells % kCellsPerTurn == 0) YieldToHost();
  }
  stats_.live_cells = cells;
  stats_.live_bytes = bytes;
}

void Heap::YieldToHost() {
  GiveWay(vm_);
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
