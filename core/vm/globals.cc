#include "core/vm/globals.h"

#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/inline_caches.h"
#include "core/vm/object_storage.h"

namespace sandglass {
namespace {

bool HasOwn(const Object* object, PropertyKey name) {
  return object != nullptr && object->shape()->Find(name) != PropertyTable::kNotFound;
}

// Watched, since what is added to it may hide a name that a cache has resolved.
Object* NewScope(Vm& vm) {
  Object* scope = Object::New(vm);
  ObjectStorage::Watch(vm, scope);
  return scope;
}

Value Read(Vm& vm, Object* holder, PropertyKey name) {
  const Value value = holder->Get(vm, name);
  if (value.IsEmpty()) ThrowUninitialized(vm, name.raw());
  return value;
}

}  // namespace

Object* Vm::lexicals() {
  if (lexicals_ == nullptr) lexicals_ = NewScope(*this);
  return lexicals_;
}

void Vm::DefineGlobal(PropertyKey name, Value value) {
  Globals::GlobalObject(*this)->Define(*this, name, value);
}

Object* Globals::GlobalObject(Vm& vm) {
  if (vm.globals_ == nullptr) vm.globals_ = NewScope(vm);
  return vm.globals_;
}

void Globals::Expose(Vm& vm) {
  Object* const global = GlobalObject(vm);
  const Object* const built_ins = vm.realm().globals;
  const Shape& shape = *built_ins->shape();
  for (uint32_t slot = 0; slot < shape.count(); ++slot) {
    if (HasOwn(global, shape.KeyAt(slot))) continue;
    global->Add(vm, shape.KeyAt(slot), built_ins->slots()[slot], shape.AttributesAt(slot));
  }
  if (!HasOwn(global, vm.names().global_this)) {
    global->Add(vm, vm.names().global_this, global, kMethodAttributes);
  }
  vm.globals_exposed_ = true;
}

// Null if the name is not defined. A name that the global object inherits counts as its own.
Object* Globals::FindHolder(Vm& vm, PropertyKey name) {
  if (HasOwn(vm.lexicals_, name)) return vm.lexicals_;
  if (name == vm.names().global_this && !vm.globals_exposed_) Expose(vm);
  if (HasOwn(vm.globals_, name)) return vm.globals_;
  if (!vm.globals_exposed_ && HasOwn(vm.realm().globals, name)) return vm.realm().globals;
  return GlobalObject(vm)->HasProperty(vm, name) ? vm.globals_ : nullptr;
}

Value Globals::Get(Vm& vm, PropertyKey name, InlineCache& cache) {
  Object* const holder = FindHolder(vm, name);
  if (holder == nullptr) {
    if (const auto advice = vm.realm().refused_globals->GetOwnProperty(vm, name)) {
      RefuseUnsupported(KeyText(name), advice->value.AsString()->FlatView().ToUtf8());
    }
    ThrowNotDefined(vm, name);
  }
  const uint32_t slot = holder->shape()->Find(name);
  if (slot == PropertyTable::kNotFound || holder->slots()[slot].IsInternal() ||
      holder->slots()[slot].IsEmpty()) {
    return Read(vm, holder, name);
  }
  cache = {nullptr, holder, slot, vm.epoch_};
  return holder->slots()[slot];
}

Value Globals::GetOrUndefined(Vm& vm, PropertyKey name) {
  Object* const holder = FindHolder(vm, name);
  return holder != nullptr ? Read(vm, holder, name) : Value();
}

void Globals::Set(Vm& vm, PropertyKey name, Value value) {
  Object* holder = FindHolder(vm, name);
  if (holder == nullptr) ThrowNotDefined(vm, name);
  if (holder == vm.lexicals_) {
    Read(vm, holder, name);
    if (holder->TrySet(vm, name, value, holder)) return;
    ThrowAssignedToConstant(vm);
  }
  if (holder->immortal()) {
    Expose(vm);
    holder = vm.globals_;
  }
  holder->Set(vm, name, value);
}

}  // namespace sandglass
