#pragma once

#include <cstdint>

#include "core/vm/array.h"
#include "core/vm/vm.h"

namespace sandglass {

// An index or a length, as a script sees it.
inline Value IndexValue(uint64_t index) {
  return Value::Integer(static_cast<int64_t>(index));
}

// Access to the elements of any object, so that an algorithm is written once and is still quick on
// a dense array. Every access looks at the object afresh, so script may change it in between. The
// slow ways pay fuel; the loop around them pays for the quick one.
class ArrayLike {
 public:
  // Converts `value` to an object, and reads its `length`.
  ArrayLike(Vm& vm, Value value) : vm_(vm), array_(AsArray(value)) {
    if (array_ == nullptr) {
      InitializeSlowly(value);
      return;
    }
    object_ = array_;
    length_ = array_->length();
  }
  ArrayLike(Vm& vm, Object* object, uint64_t length)
      : vm_(vm), array_(AsArray(object)), object_(object), length_(length) {}

  Vm& vm() const { return vm_; }
  Object* object() const { return object_; }
  // As it was at the start.
  uint64_t length() const { return length_; }
  // The object, if it is a plain array that still has that length; else null.
  Array* AsPlain() const {
    return array_ != nullptr && array_->size() == length_ && array_->IsPlain(vm_) ? array_
                                                                                  : nullptr;
  }
  // The same for any dense array whose elements can be moved in bulk, such as one of a subclass.
  Array* AsMovable() const {
    Array* plain = AsPlain();
    return plain != nullptr ? plain : AsMovableSlowly();
  }

  // Empty if there is no such property, own or inherited.
  Value Find(uint64_t index) const {
    const Value* element = DenseElement(index);
    return element != nullptr ? *element : FindSlowly(index);
  }
  Value Get(uint64_t index) const {
    const Value element = Find(index);
    return element.IsEmpty() ? Value() : element;
  }
  // Assigns, as strict code does. Empty deletes.
  void Set(uint64_t index, Value value) const {
    Value* element = DenseElement(index);
    if (element == nullptr) return SetSlowly(index, value);
    *element = value;
  }
  // Creates an own data property, whatever setters there are.
  void Define(uint64_t index, Value value) const {
    if (array_ != nullptr && index < array_->size()) {
      array_->data()[index] = value;
    } else if (array_ != nullptr && index == array_->size() && array_->is_dense()) {
      array_->Push(vm_, value);
    } else {
      DefineSlowly(index, value);
    }
  }
  // Assigns to the object's `length`.
  void SetLength(uint64_t length) const;
  // For a loop that runs no callback, and cannot tell in advance how far it will get.
  void PayForVisit(uint64_t index) const {
    if (index % 8 == 7) vm_.ChargeElements(8);
  }

 private:
  Value* DenseElement(uint64_t index) const {
    const bool present =
        array_ != nullptr && index < array_->size() && !array_->data()[index].IsEmpty();
    return present ? array_->data() + index : nullptr;
  }
  void InitializeSlowly(Value value);
  Array* AsMovableSlowly() const;
  Value FindSlowly(uint64_t index) const;
  void SetSlowly(uint64_t index, Value value) const;
  void DefineSlowly(uint64_t index, Value value) const;

  Vm& vm_;
  Array* array_;  // The object, if it is an array.
  Object* object_;
  uint64_t length_;
};

}  // namespace sandglass
