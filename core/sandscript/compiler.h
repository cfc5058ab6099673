// Compiles SandScript, a subset of strict-mode JavaScript, to the VM's bytecode.

#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/sandscript/signature.h"

namespace sandglass {
class Module;
class Vm;
}  // namespace sandglass

namespace sandglass::sandscript {

struct CompileOptions {
  // Accept and ignore erasable TypeScript. A `ts` or `typescript` fence turns this on by itself.
  bool typescript = false;
  // Compile one chunk of a session: its top-level bindings become named global cells that later
  // chunks see, statements are marked for stepping, and local variables keep their names.
  bool session_chunk = false;
  // The execution that will load a chunk, if it has begun. It does not change the instructions.
  const Vm* target = nullptr;
};

struct CompiledScript {
  // Its entry is an async function of no parameters, whose promise settles with the result. The
  // program reads its arguments from the global `args`.
  std::shared_ptr<const Module> module;
  // What DescribeScript needs. It does not depend on the host's functions, so it can be cached.
  std::vector<GlobalUse> global_uses;
  // In a chunk, the positions of the statements that stand directly at the top level, in order.
  // No register is live before one, so the entry may be continued from any of them.
  std::vector<uint32_t> top_level_statements;
};

// Any thread. Fails with `syntax`, `unsupported` or `limit`, also if `source` is not UTF-8. Every
// offset, in the module too, counts bytes from the start of `source`, fence and byte-order mark
// included. Takes time in proportion to the source, and less than 1 MB of stack.
Result<CompiledScript> Compile(std::string_view source, const CompileOptions& options = {});

}  // namespace sandglass::sandscript
