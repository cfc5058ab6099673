#pragma once

#include "core/vm/realm.h"

namespace sandglass {

// The built-ins, made on first use and write-protected. Any thread.
const Realm& SharedRealm();

}  // namespace sandglass
