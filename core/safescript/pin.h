// Writes the right `perms` and `hash` into a source's imports.

#pragma once

#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/safescript/sources.h"

namespace sandglass::safescript {

struct PinnedImport {
  std::string specifier;
  std::string before;  // The declaration as it was written.
  // With the right `perms` and `hash`; the same text if they were right. Functions whose perms
  // differ get a declaration each.
  std::string after;
};

struct PinnedSource {
  std::string source;  // The entry, unchanged outside its imports.
  std::vector<PinnedImport> imports;
};

// Pins every import of the entry. The modules' own imports must already be pinned.
Result<PinnedSource> Pin(Sources sources);

}  // namespace sandglass::safescript
