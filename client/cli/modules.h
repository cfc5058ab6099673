#pragma once

#include <string>

#include "client/cli/context.h"
#include "core/safescript/imports.h"

namespace sandglass::cli {

// Loads all that the Safescript `source` of `entry_file` imports: paths from beside that file, and
// URLs from the user's cache, where they are kept by hash, or else from the network. Throws
// CommandError.
safescript::ModuleTexts LoadImports(Context& context, const std::string& entry_file,
                                    const std::string& source, safescript::UnpinnedUrls unpinned);

}  // namespace sandglass::cli
