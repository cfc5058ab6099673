#include "core/sandscript/runtime.h"
#include "core/vm/diagnostics.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {

// A variable that exists keeps its value, since a chunk may be entered again. A `var` has no
// initialization to come, so it makes an earlier `let` or `const` assignable here.
Value DeclareSessionVariable(Vm& vm, const Arguments& args) {
  const PropertyKey name = PropertyKey::FromRaw(args[0]);
  const Value initial = args[1];
  const bool is_var = !initial.IsEmpty();
  const std::optional<Property> earlier = vm.lexicals()->GetOwnProperty(vm, name);
  if (!earlier) {
    vm.lexicals()->Add(vm, name, initial);
  } else if (is_var) {
    const Value kept = earlier->value.IsEmpty() ? initial : earlier->value;
    vm.lexicals()->Define(vm, name, kept, kDefaultAttributes);
  }
  return {};
}

Value InitializeSessionVariable(Vm& vm, const Arguments& args) {
  const Attributes attributes = args[2].AsBool() ? kEnumerable | kConfigurable : kDefaultAttributes;
  vm.lexicals()->Define(vm, PropertyKey::FromRaw(args[0]), args[1], attributes);
  return {};
}

Value ThrowConstantAssignment(Vm& vm, const Arguments&) {
  ThrowAssignedToConstant(vm);
}

}  // namespace sandglass::sandscript::runtime
