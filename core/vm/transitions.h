#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/vm/shape.h"

namespace sandglass {

// Finds the shapes that one execution has made: a child by its parent and last property, and a
// root by its class and prototype. It does not keep them alive.
class Transitions {
 public:
  Shape* FindChild(const Shape* parent, PropertyKey key, Attributes attributes) const;
  Shape* FindRoot(const ObjectClass* object_class, const Object* prototype) const;
  void Insert(Vm& vm, Shape* shape);
  void RemoveUnmarked(Vm& vm);

  Bytes* storage() const { return storage_; }

 private:
  Bytes* storage_ = nullptr;
  std::span<Shape*> slots_;
  size_t count_ = 0;
};

}  // namespace sandglass
