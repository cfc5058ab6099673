// Builds the protocol's requests from the command line and the files that it names. Each function
// throws CommandError.

#pragma once

#include <string>

#include "client/cli/context.h"
#include "core/safescript/imports.h"

namespace sandglass::cli {

// By the file's extension.
v1::Language LanguageOf(const std::string& file);
void RequireSafescript(const std::string& file);

// The file, with its imports and the custom ops.
v1::Program LoadProgram(Context& context, const std::string& file,
                        safescript::UnpinnedUrls unpinned = safescript::UnpinnedUrls::kRefuse);

// With the arguments, bindings, quotas and policy, but no program.
v1::Start MakeStart(const Options& options);
v1::CompileRequest MakeCompileRequest(Context& context, const std::string& file);

}  // namespace sandglass::cli
