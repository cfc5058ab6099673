#include "core/builtins/species.h"

#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/vm.h"

namespace sandglass {

Value SpeciesConstructor(Vm& vm, Object* object, Intrinsic fallback) {
  const Value usual = vm.realm()[fallback].constructor;
  if (HasUsualShape(vm, object, fallback)) return usual;
  const Value constructor = object->Get(vm, vm.names().constructor);
  if (constructor.IsUndefined()) return usual;
  if (!constructor.IsObject()) {
    ThrowTypeError(vm, "'constructor' is " + Describe(vm, constructor) + ", not an object");
  }
  const Value species = constructor.AsObject()->Get(vm, vm.symbols().species);
  if (species.IsNullish()) return usual;
  if (!IsConstructor(species)) {
    ThrowTypeError(vm, "Symbol.species is " + Describe(vm, species) + ", not a constructor");
  }
  return species;
}

}  // namespace sandglass
