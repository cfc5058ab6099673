#include "core/builtins/array_like.h"

#include "core/vm/conversions.h"
#include "core/vm/prototype_chain.h"
#include "core/vm/typed_array.h"

namespace sandglass {
namespace {

// Pays for an access by key. One past the array indexes is a string, which has to be made.
PropertyKey PaidKey(Vm& vm, uint64_t index) {
  vm.Charge(index <= PropertyKey::kMaxIndex ? 2 : 40);
  return IndexKey(vm, index);
}

// A large object is not searched.
bool MayHaveElements(Vm& vm, const Object* object) {
  if (object == vm.realm()[Intrinsic::kArray].prototype ||
      object == vm.realm()[Intrinsic::kObject].prototype) {
    return false;
  }
  const Shape* shape = object->shape();
  if (shape->object_class != &Object::kClass || shape->count() > Shape::kMaxSharedProperties) {
    return true;
  }
  vm.ChargeElements(shape->count());
  for (uint32_t slot = 0; slot < shape->count(); ++slot) {
    if (shape->KeyAt(slot).IsIndex()) return true;
  }
  return false;
}

}  // namespace

void ArrayLike::InitializeSlowly(Value value) {
  object_ = ToObject(vm_, value);
  length_ = LengthOfArrayLike(vm_, object_);
}

// Nothing may show through a hole, or intercept the writing of one.
Array* ArrayLike::AsMovableSlowly() const {
  if (array_ == nullptr || !array_->is_dense() || array_->size() != length_) return nullptr;
  if (array_->immortal() || array_->Has(Array::kLengthReadOnly)) return nullptr;
  for (PrototypeChain chain(vm_, array_->prototype()); chain.current(); chain.Advance()) {
    if (MayHaveElements(vm_, chain.current())) return nullptr;
  }
  return array_;
}

Value ArrayLike::FindSlowly(uint64_t index) const {
  if (const auto* typed = object_->As<TypedArray>()) {
    return index < typed->length ? typed->Load(vm_, index) : Value::Empty();
  }
  if (array_ != nullptr && array_->IsPlain(vm_)) return Value::Empty();
  const PropertyKey key = PaidKey(vm_, index);
  const std::optional<Property> own = object_->GetOwnProperty(vm_, key);
  if (own && !own->Has(kAccessor)) return own->value;
  // Object.prototype has no elements, and cannot be given any.
  const Object* root = vm_.realm()[Intrinsic::kObject].prototype;
  if (!own && object_->prototype() == root) return Value::Empty();
  return object_->HasProperty(vm_, key) ? object_->Get(vm_, key) : Value::Empty();
}

void ArrayLike::SetSlowly(uint64_t index, Value value) const {
  const PropertyKey key = PaidKey(vm_, index);
  if (value.IsEmpty()) return object_->Delete(vm_, key);
  object_->Set(vm_, key, value);
}

void ArrayLike::DefineSlowly(uint64_t index, Value value) const {
  object_->Define(vm_, PaidKey(vm_, index), value);
}

void ArrayLike::SetLength(uint64_t length) const {
  if (array_ != nullptr && array_->is_dense() && array_->size() == length) return;
  object_->Set(vm_, vm_.names().length, IndexValue(length));
}

}  // namespace sandglass
