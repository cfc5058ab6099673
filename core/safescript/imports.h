// For clients, which fetch the modules that a program imports.

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/safescript/sources.h"

namespace sandglass::safescript {

struct ImportedModule {
  std::string name;  // A path from the entry's folder, or a URL.
  bool is_url = false;
  std::string hash;  // As stated, and not yet verified. Empty if there is none.
};

// Returns a module's text. Its failure's message is reported at the import, with the code `import`.
using ModuleLoader = std::function<Result<std::string>(const ImportedModule&)>;

enum class UnpinnedUrls : bool {
  kRefuse,  // Without fetching them.
  kLoad,    // For Pin.
};

// Loads every module that `entry` reaches, each once.
Result<ModuleTexts> LoadModules(std::string_view entry, const ModuleLoader& load,
                                UnpinnedUrls unpinned = UnpinnedUrls::kRefuse);

// The normalized hash of one module, whose imports are neither needed nor verified.
Result<std::string> HashModule(std::string_view source);

}  // namespace sandglass::safescript
