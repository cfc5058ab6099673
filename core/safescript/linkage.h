// What a LinkedProgram holds, for the compiler's own use.

#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <numeric>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/safescript/dag.h"
#include "core/safescript/sources.h"
#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

struct LinkedModule : ModuleSyntax {
  uint32_t first_function = 0;               // In the DAG.
  std::vector<uint32_t> imported_modules;    // For each import.
  std::vector<uint32_t> imported_functions;  // For each imported name, in the DAG.
};

struct Linkage {
  explicit Linkage(size_t entry_bytes);

  const LinkedModule& entry() const { return modules.front(); }
  const SourceFile& FileOf(const Function& function) const { return modules[function.module].file; }
  const FunctionSyntax& SyntaxOf(const Function& function) const {
    return modules[function.module].functions[function.definition];
  }
  std::string_view NameOf(const Function& function) const { return texts[SyntaxOf(function).name]; }
  std::vector<uint32_t> EntryFunctions() const {
    std::vector<uint32_t> functions(entry().functions.size());
    std::iota(functions.begin(), functions.end(), 0);
    return functions;
  }

  Arena arena;
  TextTable texts;
  std::deque<LinkedModule> modules;  // The entry first.
  std::vector<CustomOp> ops;         // Sorted by name.
  size_t source_bytes = 0;
  size_t import_count = 0;
  Dag dag;
};

// Adds a module, and parses it. Throws CompileError.
LinkedModule& AddModule(Linkage& linkage, std::string name, std::string text);

enum class EntryPins : bool { kVerify, kIgnore };

// Throws CompileError.
std::unique_ptr<Linkage> LinkSources(Sources sources, EntryPins entry_pins);

// The name of the module that `import` means, which must be pinned if it is a URL. Throws
// CompileError.
std::string NameOfImport(const ModuleSyntax& importer, const ImportSyntax& import,
                         const TextTable& texts, EntryPins entry_pins);

}  // namespace sandglass::safescript
