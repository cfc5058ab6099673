#include "core/vm/transitions.h"

#include "core/vm/long_work.h"
#include "core/vm/open_addressing.h"

namespace sandglass {
namespace {

uint32_t ChildHash(const Shape* parent, PropertyKey key) {
  return HashWords(key.raw().bits(), reinterpret_cast<uintptr_t>(parent));
}

uint32_t RootHash(const Object* prototype) {
  return HashWords(reinterpret_cast<uintptr_t>(prototype), 0);
}

uint32_t HashOf(const Shape* shape) {
  if (shape->parent == nullptr) return RootHash(shape->prototype);
  return ChildHash(shape->parent, shape->KeyAt(shape->count() - 1));
}

}  // namespace

Shape* Transitions::FindChild(const Shape* parent, PropertyKey key, Attributes attributes) const {
  return FindInSlots(slots_, ChildHash(parent, key), [&](const Shape* shape) {
    return shape->parent == parent && shape->KeyAt(parent->count()) == key &&
           shape->AttributesAt(parent->count()) == attributes;
  });
}

Shape* Transitions::FindRoot(const ObjectClass* object_class, const Object* prototype) const {
  return FindInSlots(slots_, RootHash(prototype), [&](const Shape* shape) {
    return shape->parent == nullptr && shape->prototype == prototype &&
           shape->object_class == object_class;
  });
}

void Transitions::Insert(Vm& vm, Shape* shape) {
  if (2 * (count_ + 1) > slots_.size()) {
    const size_t capacity = std::max<size_t>(32, 2 * slots_.size());
    Bytes* storage = Bytes::New(vm, capacity * sizeof(Shape*));
    const std::span<Shape*> slots(storage->data<Shape*>(), capacity);
    FillInPieces<Shape*>(vm, slots.data(), capacity, nullptr);
    InPieces(vm, slots_.size(), kHashedEntriesPerPiece, [&](size_t begin, size_t end) {
      PlaceAllInSlots(slots, slots_.subspan(begin, end - begin), &HashOf);
    });
    storage_ = storage;
    slots_ = slots;
  }
  PlaceInSlots(slots_, shape, HashOf(shape));
  ++count_;
}

void Transitions::RemoveUnmarked(Vm& vm) {
  count_ -= RemoveUnmarkedFromSlots(vm, slots_, &HashOf);
}

}  // namespace sandglass
