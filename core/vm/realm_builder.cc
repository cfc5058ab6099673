#include "core/vm/realm_builder.h"

#include <cmath>
#include <new>
#include <random>
#include <string>

#include "core/vm/array.h"
#include "core/vm/coroutine.h"
#include "core/vm/null_host.h"
#include "core/vm/object_storage.h"
#include "core/vm/promise.h"
#include "core/vm/string_internals.h"
#include "core/vm/typed_array.h"

namespace sandglass {
namespace {

constexpr std::string_view kSymbolPrefix = "@@";

// The class of an intrinsic's instances, where core/vm defines one.
const ObjectClass& InstanceClassOf(Intrinsic id) {
  if (id == Intrinsic::kArray) return Array::kClass;
  if (id == Intrinsic::kPromise) return Promise::kClass;
  if (id == Intrinsic::kGenerator) return Generator::kClass;
  if (id == Intrinsic::kAsyncGenerator) return AsyncGenerator::kClass;
  if (id >= Intrinsic::kString && id <= Intrinsic::kSymbol) return PrimitiveObject::kClass;
  if (id >= Intrinsic::kError && id <= Intrinsic::kDomException) return ErrorObject::kClass;
  if (id >= Intrinsic::kInt8Array && id <= Intrinsic::kBigUint64Array) return TypedArray::kClass;
  return Object::kClass;
}

Value ReturnUndefined(Vm& /*vm*/, const Arguments& /*args*/) {
  return {};
}

Value ReturnThis(Vm& /*vm*/, const Arguments& args) {
  return args.this_value;
}

Value ThrowRestricted(Vm& vm, const Arguments& /*args*/) {
  ThrowTypeError(vm, "'caller', 'callee' and 'arguments' may not be accessed in strict mode");
}

// With a shape of its own, a built-in object can never pass for an ordinary instance.
Object* Unshared(Vm& vm, Object* object) {
  ObjectStorage::BeginChange(vm, object);
  return object;
}

Shape* NativeFunctionShape(Vm& vm, Object* prototype) {
  return Shape::Root(vm, NativeFunction::kClass, prototype)
      ->With(vm, vm.names().length, kConfigurable)
      ->With(vm, vm.names().name, kConfigurable);
}

// A few prototypes are themselves instances of their type.
Object* NewPrototype(Vm& vm, Intrinsic id, Object* root) {
  switch (id) {
    case Intrinsic::kObject:
      return root;
    case Intrinsic::kFunction: {
      NativeFunction* function = NativeFunction::New(vm, &ReturnUndefined, vm.empty_string(), 0);
      function->set_shape(NativeFunctionShape(vm, root));
      return function;
    }
    case Intrinsic::kArray:
      return Object::Allocate(vm, Shape::Root(vm, Array::kClass, root));
    case Intrinsic::kString:
      return PrimitiveObject::New(vm, vm.empty_string(), root);
    case Intrinsic::kNumber:
      return PrimitiveObject::New(vm, Value::Int(0), root);
    case Intrinsic::kBoolean:
      return PrimitiveObject::New(vm, Value::Bool(false), root);
    default:
      return Object::NewWithPrototype(vm, root);
  }
}

}  // namespace

const Realm& RealmBuilder::Build(MemorySource& source, void (*install)(RealmBuilder&)) {
  Realm& realm = *new (source.Allocate(sizeof(Realm))) Realm{};
  std::random_device entropy;
  realm.hash_seed = uint64_t{entropy()} << 32 | entropy();

  NullHost host;
  Vm vm(realm, host, {.source = &source, .never_collect = true});
  vm.set_fuel(INT64_MAX);
  RealmBuilder builder(vm, realm);
  builder.MakeNames();
  builder.MakePrototypes();
  builder.MakeKnownShapes();
  install(builder);
  realm.atoms = vm.atoms().own();
  vm.heap().Freeze();
  return realm;
}

void RealmBuilder::MakeNames() {
  for (size_t unit = 0; unit < std::size(realm_.unit_strings); ++unit) {
    String* string = StringInternals::AllocateFlat(vm_, 1, /*wide=*/false);
    *string->mutable_units<uint8_t>() = unit;
    string->Hash(vm_);
    const bool is_index = unit >= '0' && unit <= '9';
    realm_.unit_strings[unit] = is_index ? string : vm_.atoms().Intern(string);
  }
#define V(member, text) realm_.names.member = vm_.Key(text);
  SANDGLASS_NAMES(V)
#undef V
#define V(member, text) \
  realm_.symbols.member = Symbol::New(vm_, vm_.Key("Symbol." text).AsString());
  SANDGLASS_WELL_KNOWN_SYMBOLS(V)
#undef V
}

void RealmBuilder::MakePrototypes() {
  realm_.empty_table = vm_.heap().Allocate<PropertyTable>(CellKind::kPropertyTable);
  realm_.empty_table->Initialize(0);
  Object* const root = Object::NewWithPrototype(vm_, nullptr);
  for (size_t index = 0; index < std::size(realm_.classes); ++index) {
    const auto id = static_cast<Intrinsic>(index);
    Object* const prototype = Unshared(vm_, NewPrototype(vm_, id, root));
    realm_.classes[index] = {prototype, nullptr, Shape::Root(vm_, InstanceClassOf(id), prototype)};
  }
  realm_.globals = Object::NewWithPrototype(vm_, nullptr);
  realm_.refused_globals = Object::NewWithPrototype(vm_, nullptr);
  DefineGlobal("undefined", Value(), 0);  // First, since inline caches read it there.
  DefineGlobal("NaN", Value::NaN(), 0);
  DefineGlobal("Infinity", Value::Double(INFINITY), 0);
}

void RealmBuilder::MakeKnownShapes() {
  const Names& names = realm_.names;
  SetShape(
      KnownShape::kIteratorResult,
      realm_[Intrinsic::kObject].instance_shape->With(vm_, names.value)->With(vm_, names.done));
  SetShape(KnownShape::kNativeFunction, NativeFunctionShape(vm_, prototype(Intrinsic::kFunction)));
  constexpr std::pair<KnownShape, Intrinsic> kLazyShapes[] = {
      {KnownShape::kLazyFunction, Intrinsic::kFunction},
      {KnownShape::kLazyAsyncFunction, Intrinsic::kAsyncFunction},
      {KnownShape::kLazyGeneratorFunction, Intrinsic::kGeneratorFunction},
      {KnownShape::kLazyAsyncGeneratorFunction, Intrinsic::kAsyncGeneratorFunction}};
  for (const auto& [id, intrinsic] : kLazyShapes) {
    Shape* shape =
        ObjectStorage::NewShape(vm_, &Closure::kClass, prototype(intrinsic), realm_.empty_table, 0);
    shape->flags = Shape::kLazy;
    SetShape(id, shape);
  }

  Object* const thrower = NewFunction("", {"", 0, &ThrowRestricted});
  thrower->Define(vm_, names.length, PropertyDescriptor{.configurable = false});
  thrower->Define(vm_, names.name, PropertyDescriptor{.configurable = false});
  thrower->PreventExtensions(vm_);
  realm_.throw_type_error = thrower;
}

PropertyKey RealmBuilder::Key(std::string_view name) {
  if (!name.starts_with(kSymbolPrefix)) return vm_.Key(name);
  name.remove_prefix(kSymbolPrefix.size());
#define V(member, text) \
  if (name == text) return realm_.symbols.member;
  SANDGLASS_WELL_KNOWN_SYMBOLS(V)
#undef V
  throw Abort{ErrorCode::kInternal, "no well-known symbol is called " + std::string(name)};
}

NativeFunction* RealmBuilder::NewFunction(std::string_view prefix, const Method& method) {
  std::string name(prefix);
  if (method.name.starts_with(kSymbolPrefix)) {
    name.append("[Symbol.").append(method.name.substr(kSymbolPrefix.size())).append("]");
  } else {
    name.append(method.name);
  }
  NativeFunction* function =
      NativeFunction::New(vm_, method.native, vm_.Key(name).AsString(), method.length);
  function->step = method.step;
  return function;
}

void RealmBuilder::DefineClass(const ClassDefinition& definition) {
  Realm::Class& built_in = realm_.classes[static_cast<size_t>(definition.id)];
  const Realm::Class& parent = realm_[definition.parent];
  if (definition.parent != Intrinsic::kObject) {
    ObjectStorage::SetPrototype(vm_, built_in.prototype, parent.prototype);
  }
  if (definition.instance_class != nullptr) {
    built_in.instance_shape = Shape::Root(vm_, *definition.instance_class, built_in.prototype);
  }
  if (definition.constructor != nullptr) {
    Object* const function =
        NewFunction("", {definition.name, definition.length, definition.constructor});
    function->flags |= NativeFunction::kConstructor;
    built_in.constructor = function;
    AddValue(function, "prototype", built_in.prototype);
    if (definition.parent != Intrinsic::kObject && parent.constructor != nullptr) {
      ObjectStorage::SetPrototype(vm_, function, parent.constructor);
    }
    AddValue(built_in.prototype, "constructor", function, kMethodAttributes);
    AddMethods(function, definition.statics);
    static constexpr Getter kSpecies[] = {{"@@species", &ReturnThis}};
    if (definition.species) AddGetters(function, kSpecies);
    if (definition.global) DefineGlobal(definition.name, function);
  }
  AddMethods(built_in.prototype, definition.methods);
  AddGetters(built_in.prototype, definition.getters);
  if (definition.tagged) {
    AddValue(built_in.prototype, "@@toStringTag", Key(definition.name).raw(), kConfigurable);
  }
}

Object* RealmBuilder::DefineNamespace(std::string_view name, std::span<const Method> methods) {
  Object* const object = Object::New(vm_);
  AddMethods(object, methods);
  AddValue(object, "@@toStringTag", Key(name).raw(), kConfigurable);
  DefineGlobal(name, object);
  return object;
}

void RealmBuilder::DefineGlobal(std::string_view name, Value value, Attributes attributes) {
  AddValue(realm_.globals, name, value, attributes);
}

void RealmBuilder::DefineGlobalFunctions(std::span<const Method> functions) {
  AddMethods(realm_.globals, functions);
}

void RealmBuilder::RefuseGlobal(std::string_view name, std::string_view advice) {
  AddValue(realm_.refused_globals, name, String::FromUtf8(vm_, advice));
}

void RealmBuilder::AddMethods(Object* target, std::span<const Method> methods) {
  for (const Method& method : methods) {
    AddValue(target, method.name, NewFunction("", method), kMethodAttributes);
  }
}

void RealmBuilder::AddGetters(Object* target, std::span<const Getter> getters) {
  for (const Getter& getter : getters) {
    PropertyDescriptor descriptor = {.enumerable = false, .configurable = true};
    descriptor.getter = NewFunction("get ", {getter.name, 0, getter.get});
    if (getter.set != nullptr)
      descriptor.setter = NewFunction("set ", {getter.name, 1, getter.set});
    target->Define(vm_, Key(getter.name), descriptor);
  }
}

// A string is made an atom, since a shared string cannot later be given its hash.
void RealmBuilder::AddValue(Object* target, std::string_view name, Value value,
                            Attributes attributes) {
  if (value.IsString()) value = vm_.atoms().Intern(value.AsString());
  Unshared(vm_, target)->Define(vm_, Key(name), value, attributes);
}

void RealmBuilder::AddAlias(Object* target, std::string_view alias, std::string_view name) {
  AddValue(target, alias, target->Get(vm_, Key(name)), kMethodAttributes);
}

void RealmBuilder::SetShape(KnownShape id, Shape* shape) {
  realm_.shapes[static_cast<size_t>(id)] = shape;
}

}  // namespace sandglass
