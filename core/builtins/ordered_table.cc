#include "core/builtins/ordered_table.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/vm/bigint.h"
#include "core/vm/errors.h"
#include "core/vm/long_strings.h"
#include "core/vm/long_work.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint32_t kMinCapacity = 8;

// Gives equal numbers equal bits.
Value Normalize(Value key) {
  if (!key.IsDouble()) return key;
  return key.AsDouble() == 0 ? Value::Int(0) : Value::Number(key.AsDouble());
}

uint64_t Mix(uint64_t bits) {
  bits *= 0x9E37'79B9'7F4A'7C15;
  bits = (bits ^ bits >> 32) * 0xD6E8'FEB8'6659'FD93;
  return bits ^ bits >> 32;
}

uint64_t HashBigInt(Vm& vm, const BigInt* number) {
  vm.ChargeElements(4 * number->limbs().size());
  uint64_t hash = vm.realm().hash_seed + number->negative();
  for (const uint64_t limb : number->limbs()) hash = Mix(hash ^ limb);
  return hash;
}

// Never 0.
SANDGLASS_INLINE uint32_t HashOf(Vm& vm, Value key) {
  if (key.IsString()) return key.AsString()->Hash(vm);
  const uint64_t hash =
      key.IsBigInt() ? HashBigInt(vm, key.AsBigInt()) : Mix(key.bits() ^ vm.realm().hash_seed);
  return static_cast<uint32_t>(hash) | 0x8000'0000;
}

bool HaveSameUnits(Vm& vm, String* left, String* right) {
  if (left->DiffersPlainly(right)) return false;
  if (!EqualInPieces(vm, left->View(vm), right->View(vm))) return false;
  if (left->length() >= Atoms::kLongAtomLength) vm.ChargeBytes(left->length());
  return true;
}

bool HaveSameDigits(Vm& vm, const BigInt* left, const BigInt* right) {
  if (left->negative() != right->negative()) return false;
  if (!std::ranges::equal(left->limbs(), right->limbs())) return false;
  vm.ChargeElements(left->limbs().size());
  return true;
}

// For keys with one hash. Only a match pays, since which other keys collide depends on the seed.
bool HaveSameContents(Vm& vm, Value left, Value right) {
  if (left.tag() != right.tag()) return false;
  if (left.IsString()) return HaveSameUnits(vm, left.AsString(), right.AsString());
  return left.IsBigInt() && HaveSameDigits(vm, left.AsBigInt(), right.AsBigInt());
}

}  // namespace

// The key's slot, or else the free one where it belongs.
SANDGLASS_INLINE OrderedTable::Slot& OrderedTable::Probe(Vm& vm, Value key, uint32_t hash) const {
  for (uint32_t at = hash;; ++at) {
    Slot& slot = slots()[at & mask()];
    if (slot.hash == 0) return slot;
    if (slot.hash != hash) continue;
    const Value candidate = entries()[slot.position].key;
    if (candidate == key || HaveSameContents(vm, candidate, key)) return slot;
  }
}

OrderedTable::Entry* OrderedTable::Find(Vm& vm, Value key) const {
  if (size_ == 0) return nullptr;
  key = Normalize(key);
  const Slot& slot = Probe(vm, key, HashOf(vm, key));
  return slot.hash == 0 ? nullptr : entries() + slot.position;
}

OrderedTable::Entry& OrderedTable::FindOrAdd(Vm& vm, Value key) {
  vm.Charge(1);
  key = Normalize(key);
  const uint32_t hash = HashOf(vm, key);
  if (capacity_ == 0) Rebuild(vm, *this, kMinCapacity);
  Slot* slot = &Probe(vm, key, hash);
  if (slot->hash != 0) return entries()[slot->position];

  if (size_ == kMaxSize) ThrowRangeError(vm, "a Map or Set can hold at most 16777216 entries");
  if (used_ == capacity_) {
    Rebuild(vm, *this, size_ > capacity_ / 2 ? 2 * capacity_ : capacity_);
    slot = &Probe(vm, key, hash);
  }
  *slot = {hash, used_};
  ++size_;
  return entries()[used_++] = {key, Value()};
}

bool OrderedTable::Remove(Vm& vm, Value key) {
  if (size_ == 0) return false;
  key = Normalize(key);
  Slot& slot = Probe(vm, key, HashOf(vm, key));
  if (slot.hash == 0) return false;

  entries()[slot.position] = {Value::Empty(), Value::Empty()};
  FreeSlot(slot);
  --size_;
  while (first_ < used_ && entries()[first_].key.IsEmpty()) ++first_;
  if (capacity_ > 4 * kMinCapacity && size_ < capacity_ / 8) Rebuild(vm, *this, capacity_ / 4);
  return true;
}

// Moves later slots of the cluster back, so that the index needs no tombstones.
void OrderedTable::FreeSlot(Slot& slot) {
  auto gap = static_cast<uint32_t>(&slot - slots());
  for (uint32_t at = (gap + 1) & mask(); slots()[at].hash != 0; at = (at + 1) & mask()) {
    const uint32_t from_home = (at - slots()[at].hash) & mask();
    if (from_home < ((at - gap) & mask())) continue;
    slots()[gap] = slots()[at];
    gap = at;
  }
  slots()[gap].hash = 0;
}

void OrderedTable::Clear() {
  const uint64_t added = dropped_ + used_;
  *this = {};
  dropped_ = added;
}

void OrderedTable::CopyFrom(Vm& vm, const OrderedTable& source) {
  Rebuild(vm, source, std::max(kMinCapacity, std::bit_ceil(source.size_)));
}

// The table changes only at the end, since a run may be stopped and inspected in the middle.
void OrderedTable::Rebuild(Vm& vm, const OrderedTable& source, uint32_t capacity) {
  vm.ChargeElements(2 * capacity);
  const bool has_holes = source.used_ != source.size_;
  OrderedTable built{};
  built.capacity_ = capacity;
  built.dropped_ = source.dropped_ + source.used_ - source.size_;
  built.entries_ = ValueArray::New(vm, size_t{2} * capacity);
  built.index_ = Bytes::New(vm, sizeof(Slot) * 2 * capacity);
  InPieces(vm, size_t{2} * capacity, kValuesPerPiece, [&](size_t begin, size_t end) {
    std::memset(built.slots() + begin, 0, sizeof(Slot) * (end - begin));
  });
  built.serials_ = has_holes ? Bytes::New(vm, sizeof(uint64_t) * source.size_) : source.serials_;

  for (uint32_t position = source.first_; position < source.used_; ++position) {
    const Entry& entry = source.entries()[position];
    if (entry.key.IsEmpty()) continue;
    vm.Charge(1);
    const uint32_t hash = HashOf(vm, entry.key);
    uint32_t at = hash & built.mask();
    while (built.slots()[at].hash != 0) at = (at + 1) & built.mask();
    built.slots()[at] = {hash, built.used_};
    if (has_holes) built.serials_->data<uint64_t>()[built.used_] = source.SerialAt(position);
    built.entries()[built.used_++] = entry;
  }
  built.size_ = built.used_;
  *this = built;
}

uint64_t OrderedTable::SerialAt(uint32_t position) const {
  const bool listed = serials_ != nullptr && position < serials_->size() / sizeof(uint64_t);
  return listed ? serials_->data<uint64_t>()[position] : position + dropped_;
}

// The first position whose serial is not less than `serial`.
uint32_t OrderedTable::PositionOf(uint64_t serial) const {
  uint32_t low = 0;
  for (uint32_t high = serial == 0 ? 0 : used_; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (SerialAt(middle) < serial) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

const OrderedTable::Entry* OrderedTable::Next(Vm& vm, Cursor& cursor) const {
  const uint32_t start =
      std::max(first_, cursor.dropped == dropped_ ? cursor.position : PositionOf(cursor.serial));
  uint32_t position = start;
  while (position < used_ && entries()[position].key.IsEmpty()) ++position;
  vm.Charge(1 + (position - start) / 8);
  if (position == used_) return nullptr;
  cursor = {.serial = SerialAt(position) + 1, .dropped = dropped_, .position = position + 1};
  return entries() + position;
}

void OrderedTable::Trace(Tracer& tracer) const {
  tracer.Visit(entries_);
  tracer.Visit(index_);
  tracer.Visit(serials_);
}

}  // namespace sandglass
