#include "core/sandscript/runtime.h"
#include "core/vm/diagnostics.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {

// A variable that exists keeps its value, since a chunk may be entered again.
Value DeclareSessionVariable(Vm& vm, const Arguments& args) {
  const PropertyKey name = PropertyKey::FromRaw(args[0]);
  if (!vm.lexicals()->GetOwnProperty(vm, name)) vm.lexicals()->Add(vm, name, args[1]);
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
