// The hash table behind Map and Set. Entries lie in order of insertion, and an open-addressed
// index finds them. Deleting leaves a hole, which a later rebuild closes.

#pragma once

#include <cstdint>

#include "core/vm/cell.h"

namespace sandglass {

class Tracer;

// Lives inside an object; all zeroes is an empty table. Keys are equal as by SameValueZero. No
// method runs script, and the fuel that they pay does not depend on hashes.
class OrderedTable {
 public:
  static constexpr uint32_t kMaxSize = 1 << 24;

  struct Entry {
    Value key;  // Empty in a hole.
    Value value;
  };

  // A place in the order of insertion, which stays right however the table changes. It starts
  // before the first entry.
  struct Cursor {
    uint64_t serial = 0;  // Entries with a lower one have been passed.
    uint64_t dropped = 0;
    uint32_t position = 0;  // Right as long as `dropped` is the table's.
  };

  uint32_t size() const { return size_; }
  // An entry that these return is valid until the table next changes.
  Entry* Find(Vm& vm, Value key) const;
  // A new entry's value is undefined. Throws a RangeError past kMaxSize.
  Entry& FindOrAdd(Vm& vm, Value key);
  // Null at the end.
  const Entry* Next(Vm& vm, Cursor& cursor) const;

  bool Has(Vm& vm, Value key) const { return Find(vm, key) != nullptr; }
  void Put(Vm& vm, Value key, Value value) { FindOrAdd(vm, key).value = value; }
  bool Remove(Vm& vm, Value key);
  void Clear();
  // Requires that nothing was ever added to this table.
  void CopyFrom(Vm& vm, const OrderedTable& source);

  // Calls `visit(key, value)`, which may change the table, for each entry.
  template <typename Visitor>
  void ForEach(Vm& vm, Visitor&& visit) const {
    Cursor cursor;
    while (const Entry* entry = Next(vm, cursor)) visit(Value(entry->key), Value(entry->value));
  }

  void Trace(Tracer& tracer) const;

 private:
  struct Slot {
    uint32_t hash;  // 0 if the slot is free.
    uint32_t position;
  };

  Entry* entries() const { return reinterpret_cast<Entry*>(entries_->data()); }
  Slot* slots() const { return index_->data<Slot>(); }
  uint32_t mask() const { return 2 * capacity_ - 1; }

  Slot& Probe(Vm& vm, Value key, uint32_t hash) const;
  void FreeSlot(Slot& slot);
  void Rebuild(Vm& vm, const OrderedTable& source, uint32_t capacity);
  uint64_t SerialAt(uint32_t position) const;
  uint32_t PositionOf(uint64_t serial) const;

  ValueArray* entries_;
  Bytes* index_;
  // An entry's serial is the number of entries added before it. Those that a rebuild has moved
  // are listed here; that of any other is its position plus `dropped_`.
  Bytes* serials_;
  uint64_t dropped_;  // Holes that have been closed.
  uint32_t capacity_;
  uint32_t used_;   // Entries and holes.
  uint32_t first_;  // Only holes come before it.
  uint32_t size_;
};

}  // namespace sandglass
