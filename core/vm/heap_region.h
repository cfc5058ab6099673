// The layout of the heap's memory, for the allocator and the collector.

#pragma once

#include <cstddef>

#include "core/vm/heap.h"

namespace sandglass {

// One allocation from the MemorySource: a block, which is a run of small cells with no gaps
// (free space is a cell too), or a single large cell.
struct Heap::Region {
  char* begin() { return reinterpret_cast<char*>(this + 1); }
  char* end() { return reinterpret_cast<char*>(this) + bytes; }
  Cell* first_cell() { return reinterpret_cast<Cell*>(begin()); }

  void PutFirstIn(Region*& list) {
    next = list;
    place = list != nullptr ? list->place + 1 : 1;
    list = this;
  }

  Region* next;
  size_t bytes : 48;
  // In a list of blocks, counted from the end. It wraps around, and only paces the sweep.
  size_t place : 16;
};

// Its extent is its place in the list of free spans, counted from the end.
struct Heap::FreeSpan : Cell {
  FreeSpan* next;
};

// Visits the references of a cell of any kind.
void TraceCell(Tracer& tracer, Cell* cell);

}  // namespace sandglass
