#pragma once

#include "core/safescript/linkage.h"

namespace sandglass::safescript {

// Makes the DAG from the modules, whose imports are resolved. Throws CompileError.
void BuildDag(Linkage& linkage);

}  // namespace sandglass::safescript
