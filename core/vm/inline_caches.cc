#include "core/vm/inline_caches.h"

#include <cstring>

#include "core/vm/bytecode.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/exotic.h"
#include "core/vm/function.h"
#include "core/vm/object_storage.h"
#include "core/vm/prototype_chain.h"

namespace sandglass {
namespace {

constexpr uint32_t kNotFound = PropertyTable::kNotFound;
// A short run never pays for the shared table.
constexpr uint32_t kMissesBeforeSharing = 256;

struct Inherited {
  bool cacheable = false;
  Object* holder = nullptr;  // Null if no prototype has the property.
  uint32_t slot = 0;
};

// Whether the shape alone says if the object has this property.
bool ShapeDecides(Vm& vm, Object* object, PropertyKey key) {
  if (object->shape()->Has(Shape::kLazy) && ObjectStorage::IsLazyKey(vm, key)) {
    ObjectStorage::Materialize(vm, object);
  }
  if (!IsExotic(object)) return true;
  // Telling whether a key is numeric costs fuel, which a cache would skip.
  return object->kind == CellKind::kTypedArray ? !MayBeNumericKey(key) : key != vm.names().length;
}

// Looks from `first` on, and watches every object that the answer depends on.
Inherited FindInPrototypes(Vm& vm, Object* first, PropertyKey key) {
  uint32_t length = 0;
  for (Object* object = first; object != nullptr; object = object->prototype()) {
    if (++length >= PrototypeChain::kFreeLength || !ShapeDecides(vm, object, key)) return {};
    ObjectStorage::Watch(vm, object);
    const uint32_t slot = object->shape()->Find(key);
    if (slot != kNotFound) return {true, object, slot};
  }
  return {.cacheable = true};
}

// A dictionary's shape must be replaced, not changed, from now on.
Shape* Pin(Shape* shape) {
  if (shape->is_dictionary() && !shape->immortal()) shape->flags |= Shape::kCached;
  return shape;
}

uint32_t FindPrivate(Vm& vm, Value base, PropertyKey key, std::string_view verb) {
  const uint32_t slot = base.IsObject() ? base.AsObject()->shape()->Find(key) : kNotFound;
  if (slot != kNotFound) return slot;
  ThrowTypeError(vm, "Cannot " + std::string(verb) + " private member " + KeyText(key) + " of " +
                         Describe(vm, base) + ", whose class did not declare it");
}

}  // namespace

FunctionCaches* FunctionCaches::New(Vm& vm, const FunctionCode& code) {
  if (code.cache_count == 0) return nullptr;
  const size_t bytes = code.cache_count * sizeof(InlineCache);
  auto* caches = vm.heap().Allocate<FunctionCaches>(
      CellKind::kFunctionCaches, sizeof(FunctionCaches) + bytes, code.cache_count);
  std::memset(caches->caches().data(), 0, bytes);
  return caches;
}

void InlineCaches::ClearShared(Vm& vm) {
  if (vm.shared_cache_ != nullptr)
    std::memset(vm.shared_cache_->data(), 0, vm.shared_cache_->size());
}

bool InlineCaches::Remember(Vm& vm, Access access, PropertyKey key, InlineCache entry,
                            InlineCache& site) {
  if (vm.shared_cache_ == nullptr && site.shape != nullptr &&
      ++vm.cache_misses_ > kMissesBeforeSharing) {
    constexpr size_t kEntries = static_cast<size_t>(Access::kCount) << kSharedBits;
    vm.shared_cache_ = Bytes::New(vm, kEntries * sizeof(SharedEntry));
    ClearShared(vm);
  }
  entry.epoch = vm.epoch_;
  if (vm.shared_cache_ != nullptr) SharedEntryFor(vm, access, entry.shape, key) = {entry, key};
  site = entry;
  return true;
}

bool InlineCaches::RememberAddition(Vm& vm, Access access, Shape* shape, PropertyKey key,
                                    InlineCache& site) {
  if (shape->Has(Shape::kDictionary | Shape::kLazy)) return false;
  if (shape->count() == Shape::kMaxSharedProperties) return false;
  return Remember(vm, access, key, {shape, shape->With(vm, key), shape->count()}, site);
}

// A string is cached under the shape of its wrapper, which has no properties of its own either.
bool InlineCaches::FillForGet(Vm& vm, Value base, PropertyKey key, InlineCache& site) {
  Shape* shape = vm.realm()[Intrinsic::kString].instance_shape;
  if (base.IsObject()) {
    if (!ShapeDecides(vm, base.AsObject(), key)) return false;
    shape = base.AsObject()->shape();
    if (const uint32_t slot = shape->Find(key); slot != kNotFound) {
      if ((shape->AttributesAt(slot) & kAccessor) != 0) return false;
      return Remember(vm, Access::kGet, key, {Pin(shape), nullptr, slot}, site);
    }
  } else if (!base.IsString() || key == vm.names().length) {
    return false;
  }
  Inherited found = FindInPrototypes(vm, shape->prototype, key);
  if (!found.cacheable) return false;
  // A missing property reads the first of the built-in globals, which is `undefined`.
  if (found.holder == nullptr) found.holder = vm.realm().globals;
  return Remember(vm, Access::kGet, key, {Pin(shape), found.holder, found.slot}, site);
}

bool InlineCaches::FillForSet(Vm& vm, Object* object, PropertyKey key, InlineCache& site) {
  if (object->immortal() || !ShapeDecides(vm, object, key)) return false;
  Shape* const shape = object->shape();
  if (const uint32_t slot = shape->Find(key); slot != kNotFound) {
    if ((shape->AttributesAt(slot) & kWritable) == 0) return false;
    return Remember(vm, Access::kSet, key, {Pin(shape), nullptr, slot}, site);
  }
  const Inherited found = FindInPrototypes(vm, shape->prototype, key);
  if (!found.cacheable) return false;
  if (found.holder != nullptr) {
    const Attributes attributes = found.holder->shape()->AttributesAt(found.slot);
    if ((attributes & kAccessor) != 0) {
      return Remember(vm, Access::kSet, key, {Pin(shape), found.holder, found.slot}, site);
    }
    if ((attributes & kWritable) == 0) return false;
  }
  return RememberAddition(vm, Access::kSet, shape, key, site);
}

bool InlineCaches::FillForDefine(Vm& vm, Object* object, PropertyKey key, InlineCache& site) {
  if (object->immortal() || !ShapeDecides(vm, object, key)) return false;
  Shape* const shape = object->shape();
  const uint32_t slot = shape->Find(key);
  if (slot == kNotFound) return RememberAddition(vm, Access::kDefine, shape, key, site);
  if (shape->AttributesAt(slot) != kDefaultAttributes) return false;
  return Remember(vm, Access::kDefine, key, {Pin(shape), nullptr, slot}, site);
}

Value InlineCaches::GetPrivate(Vm& vm, Value base, PropertyKey key, InlineCache& site) {
  const uint32_t slot = FindPrivate(vm, base, key, "read");
  const Value value = base.AsObject()->slots()[slot];
  if (!value.IsInternal()) {
    site = {Pin(base.AsObject()->shape()), key.AsSymbol(), slot};
    return value;
  }
  const Value getter = value.AsPointer<Accessor>()->getter;
  if (getter.IsUndefined())
    ThrowTypeError(vm, "'" + KeyText(key) + "' was defined without a getter");
  return Call(vm, getter, base);
}

void InlineCaches::SetPrivate(Vm& vm, Value base, PropertyKey key, Value value, InlineCache& site) {
  const uint32_t slot = FindPrivate(vm, base, key, "write");
  Object* const object = base.AsObject();
  const Property property = {object->slots()[slot], object->shape()->AttributesAt(slot)};
  if (property.Has(kWritable)) {
    site = {Pin(object->shape()), key.AsSymbol(), slot};
    object->slots()[slot] = value;
  } else if (!property.Has(kAccessor)) {
    ThrowTypeError(vm, "Private method '" + KeyText(key) + "' is not writable");
  } else if (property.accessor().setter.IsUndefined()) {
    ThrowTypeError(vm, "'" + KeyText(key) + "' was defined without a setter");
  } else {
    Call(vm, property.accessor().setter, base, {value});
  }
}

void InlineCaches::DefinePrivate(Vm& vm, Object* object, PropertyKey key, Value value,
                                 InlineCache& site) {
  Shape* const shape = object->shape();
  if (shape->Find(key) != kNotFound) ThrowInitializedTwice(vm, key);
  object->Add(vm, key, value, kWritable);
  if (object->shape()->parent == shape) site = {shape, object->shape(), shape->count()};
}

}  // namespace sandglass
