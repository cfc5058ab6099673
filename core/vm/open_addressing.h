// Linear probing over slots that point to cells, for the tables that the collector prunes. The
// number of slots is zero or a power of two, and some slot is always null.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/vm/cell.h"
#include "core/vm/long_work.h"

namespace sandglass {

// Spreads two words over all the bits of a hash.
inline uint32_t HashWords(uint64_t first, uint64_t second) {
  constexpr uint64_t kOdd = 0x9E37'79B9'7F4A'7C15;
  const __uint128_t product = static_cast<__uint128_t>(first ^ (second * kOdd)) * kOdd;
  return static_cast<uint32_t>(product >> 64) ^ static_cast<uint32_t>(product >> 32);
}

template <typename T, typename Matches>
T* FindInSlots(std::span<T*> slots, uint32_t hash, Matches&& matches) {
  if (slots.empty()) return nullptr;
  const size_t mask = slots.size() - 1;
  size_t index = hash & mask;
  while (slots[index] != nullptr && !matches(slots[index])) index = (index + 1) & mask;
  return slots[index];
}

template <typename T>
void PlaceInSlots(std::span<T*> slots, T* cell, uint32_t hash) {
  const size_t mask = slots.size() - 1;
  size_t index = hash & mask;
  while (slots[index] != nullptr) index = (index + 1) & mask;
  slots[index] = cell;
}

template <typename T, typename HashOf>
void PlaceAllInSlots(std::span<T*> slots, std::span<T*> cells, HashOf hash_of) {
  for (T* cell : cells) {
    if (cell != nullptr) PlaceInSlots(slots, cell, hash_of(cell));
  }
}

// Returns how many were removed. A survivor that follows a removal in its cluster is placed again,
// so that no gap hides it. It gives way only between clusters, where the table is whole.
template <typename T, typename HashOf>
size_t RemoveUnmarkedFromSlots(Vm& vm, std::span<T*> slots, HashOf hash_of) {
  const size_t start = std::find(slots.begin(), slots.end(), nullptr) - slots.begin();
  size_t removed = 0;
  size_t end_of_piece = 2 * kHashedEntriesPerPiece;  // At least half of the slots are null.
  bool cluster_has_gap = false;
  for (size_t step = 1; step < slots.size(); ++step) {
    T*& slot = slots[(start + step) & (slots.size() - 1)];
    T* const cell = slot;
    if (cell == nullptr) {
      cluster_has_gap = false;
      if (step < end_of_piece) continue;
      end_of_piece = step + 2 * kHashedEntriesPerPiece;
      GiveWay(vm);
    } else if (!cell->Has(Cell::kMarked)) {
      slot = nullptr;
      cluster_has_gap = true;
      ++removed;
    } else if (cluster_has_gap) {
      slot = nullptr;
      PlaceInSlots(slots, cell, hash_of(cell));
    }
  }
  return removed;
}

}  // namespace sandglass
