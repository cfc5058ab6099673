#include "core/vm/shape.h"

#include <algorithm>
#include <bit>

#include "core/vm/long_work.h"
#include "core/vm/object_storage.h"
#include "core/vm/open_addressing.h"
#include "core/vm/vm.h"

namespace sandglass {

size_t PropertyTable::BytesFor(uint32_t capacity) {
  const size_t index_bytes = capacity > kMaxLinearCapacity ? 2 * sizeof(uint32_t) : 0;
  return sizeof(PropertyTable) +
         capacity * (sizeof(PropertyKey) + index_bytes + sizeof(Attributes));
}

uint32_t PropertyTable::CapacityFor(uint32_t count) {
  return std::max(kMaxLinearCapacity, std::bit_ceil(count));
}

void PropertyTable::Initialize(uint32_t capacity, Vm* vm) {
  extent = capacity;
  count_ = 0;
  deleted_ = 0;
  if (vm != nullptr) return FillInPieces(*vm, buckets(), bucket_count(), kNotFound);
  std::fill_n(buckets(), bucket_count(), kNotFound);
}

// The table's address is the seed, which no program can know.
uint32_t PropertyTable::FirstBucket(PropertyKey key) const {
  return HashWords(key.raw().bits(), reinterpret_cast<uintptr_t>(this)) & (bucket_count() - 1);
}

uint32_t PropertyTable::FindHashed(PropertyKey key, uint32_t limit) const {
  for (uint32_t bucket = FirstBucket(key);; bucket = (bucket + 1) & (bucket_count() - 1)) {
    const uint32_t slot = buckets()[bucket];
    if (slot == kNotFound) return kNotFound;
    if (keys()[slot] == key) return slot < limit ? slot : kNotFound;
  }
}

void PropertyTable::Append(PropertyKey key, Attributes key_attributes) {
  keys()[count_] = key;
  attributes()[count_] = key_attributes;
  if (bucket_count() != 0) {
    // A deleted key's bucket is reused, or adding and deleting one key would grow its cluster.
    uint32_t bucket = FirstBucket(key);
    while (buckets()[bucket] != kNotFound && !keys()[buckets()[bucket]].IsNone()) {
      bucket = (bucket + 1) & (bucket_count() - 1);
    }
    buckets()[bucket] = count_;
  }
  ++count_;
}

void PropertyTable::Erase(uint32_t slot) {
  keys()[slot] = PropertyKey();
  attributes()[slot] = 0;
  ++deleted_;
}

Shape* Shape::Root(Vm& vm, const ObjectClass& object_class, Object* prototype) {
  if (Shape* known = vm.transitions_.FindRoot(&object_class, prototype)) return known;
  if (prototype != nullptr && prototype->immortal()) {
    for (const Realm::Class& built_in : vm.realm().classes) {
      if (built_in.prototype != prototype) continue;
      if (built_in.instance_shape->object_class == &object_class) return built_in.instance_shape;
    }
  }
  Shape* root = ObjectStorage::NewShape(vm, &object_class, prototype, vm.realm().empty_table, 0);
  root->plain = &object_class == &Object::kClass;
  vm.transitions_.Insert(vm, root);
  return root;
}

Shape* Shape::With(Vm& vm, PropertyKey key, Attributes attributes) {
  const uint32_t slot = count();
  Shape* child = last_transition;
  if (child != nullptr && child->KeyAt(slot) == key && child->AttributesAt(slot) == attributes) {
    return child;
  }
  // A shape that can remember a child, and has none, is not in the table as a parent.
  if (child != nullptr || immortal()) child = vm.transitions_.FindChild(this, key, attributes);
  if (child == nullptr) {
    const bool can_extend =
        !table->immortal() && table->count() == slot && slot < table->capacity();
    PropertyTable* child_table = can_extend ? table : ObjectStorage::CopyTable(vm, this, slot + 1);
    child_table->Append(key, attributes);
    child = ObjectStorage::NewShape(vm, object_class, prototype, child_table, slot + 1);
    child->parent = this;
    child->plain = plain && attributes == kDefaultAttributes && key.IsString();
    vm.transitions_.Insert(vm, child);
  }
  if (!immortal()) last_transition = child;
  return child;
}

}  // namespace sandglass
