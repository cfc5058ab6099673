#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vm/shape.h"

namespace sandglass {

// Finds the shapes that one execution has made: a child by its parent and last property, and a
// root by its class and prototype. It does not keep them alive.
class Transitions {
 public:
  Shape* FindChild(const Shape* parent, PropertyKey key, Attributes attributes) const;
  Shape* FindRoot(const ObjectClass* object_class, const Object* prototype) const;
  void Insert(Vm& vm, Shape* shape);
  void RemoveUnmarked();

  Bytes* storage() const { return storage_; }

 private:
  size_t capacity() const { return storage_ == nullptr ? 0 : storage_->size() / sizeof(Shape*); }
  Shape** slots() const { return storage_->data<Shape*>(); }
  void Place(Shape* shape);

  Bytes* storage_ = nullptr;
  size_t count_ = 0;
};

}  // namespace sandglass
