// How built-ins are declared: as constant tables, installed once for the whole process.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/vm/function.h"
#include "core/vm/iteration.h"
#include "core/vm/realm.h"

namespace sandglass {

// In these tables, a name such as "@@iterator" means that well-known symbol.
struct Method {
  std::string_view name;
  uint32_t length;
  Native native;
  NativeStep step = nullptr;
};

struct Getter {
  std::string_view name;
  Native get;
  Native set = nullptr;
};

// The `next` method of a built-in iterator. `Step` checks its receiver.
template <NativeStep Step>
constexpr Method NextMethod() {
  const Native next = [](Vm& vm, const Arguments& args) -> Value {
    const Value value = Step(vm, args.this_value);
    return NewIteratorResult(vm, value.IsEmpty() ? Value() : value, value.IsEmpty());
  };
  return {"next", 0, next, Step};
}

struct ClassDefinition {
  Intrinsic id;
  std::string_view name;
  Native constructor = nullptr;  // With none, only the prototype is filled in.
  uint32_t length = 0;
  bool global = true;  // Whether the constructor is a global.
  // The prototype's prototype. The constructor inherits from the parent's too, unless that is
  // Object; so a parent is defined first.
  Intrinsic parent = Intrinsic::kObject;
  // Null keeps what core/vm chose: its own class where it has one, and else Object's.
  const ObjectClass* instance_class = nullptr;
  bool tagged = false;   // Whether the prototype has `name` as its Symbol.toStringTag.
  bool species = false;  // Whether the constructor has a Symbol.species getter.
  std::span<const Method> methods;
  std::span<const Getter> getters;
  std::span<const Method> statics;
};

// Every prototype exists, empty, from the start, so built-ins can be installed in any order. Until
// the realm is finished its objects are ordinary, and all of object.h works on them.
class RealmBuilder {
 public:
  // Builds a realm in memory from `source`, which must outlive it: it is never freed. The result
  // lives there too, so the caller can write-protect all of it.
  static const Realm& Build(class MemorySource& source, void (*install)(RealmBuilder&));

  Vm& vm() { return vm_; }
  Object* prototype(Intrinsic id) const { return realm_[id].prototype; }
  Object* constructor(Intrinsic id) const { return realm_[id].constructor; }
  PropertyKey Key(std::string_view name);

  void DefineClass(const ClassDefinition& definition);
  // A global such as Math, tagged with its name.
  Object* DefineNamespace(std::string_view name, std::span<const Method> methods);
  void DefineGlobal(std::string_view name, Value value, Attributes attributes = kMethodAttributes);
  void DefineGlobalFunctions(std::span<const Method> functions);
  // Evaluating this global ends the run as `unsupported`, with `advice` on what to write instead.
  void RefuseGlobal(std::string_view name, std::string_view advice);

  void AddMethods(Object* target, std::span<const Method> methods);
  void AddGetters(Object* target, std::span<const Getter> getters);
  void AddValue(Object* target, std::string_view name, Value value, Attributes attributes = 0);
  // Makes `alias` the same function as the target's own `name`.
  void AddAlias(Object* target, std::string_view alias, std::string_view name);
  void SetShape(KnownShape id, Shape* shape);

 private:
  RealmBuilder(Vm& vm, Realm& realm) : vm_(vm), realm_(realm) {}

  void MakeNames();
  void MakePrototypes();
  void MakeKnownShapes();
  NativeFunction* NewFunction(std::string_view prefix, const Method& method);

  Vm& vm_;
  Realm& realm_;
};

}  // namespace sandglass
