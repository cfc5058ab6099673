// An import's `perms`: an assertion about the signature of each function that it names.

#pragma once

#include <string>

#include "core/safescript/linkage.h"
#include "core/safescript/signature.h"

namespace sandglass::safescript {

// Throws CompileError with `import` unless every stated `perms` holds.
void VerifyPerms(const Linkage& linkage, EntryPins entry_pins);

// Whether `perms`, a record, is well formed and true of the signature.
bool PermsHold(const Expression& perms, const TextTable& texts, const Signature& signature);

// The record that is true of the signature, on one line. It states the flows if there is any
// host or tool, or if the `stated` record, which may be null, does.
std::string WritePerms(const Signature& signature, const Expression* stated,
                       const TextTable& texts);

}  // namespace sandglass::safescript
