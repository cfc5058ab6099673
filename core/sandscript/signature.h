// What a SandScript program can reach, known without running it. It errs on the side of more.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.h"

namespace sandglass::sandscript {

// A name that the program does not declare, with the fixed properties read from it.
struct GlobalUse {
  enum class Kind : uint8_t {
    kRead,   // `Tools.search(1)` reads "Tools.search"; `Tools[name]` and `f(Tools)` read "Tools".
    kWrite,  // `Tools.extra = 1` writes "Tools.extra".
    kProbe,  // `typeof fetch` probes "fetch", which need not exist.
  };

  std::string path;
  Kind kind = Kind::kRead;
  uint32_t offset = 0;  // Of the first such use in the source.
};

struct ScriptSignature {
  std::vector<std::string> host_functions;  // Those that it can call, in the declared order.
  bool reads_clock = false;
  bool draws_randomness = false;
  // Unknown tools and globals (`check`) and globals outside the subset (`unsupported`), in source
  // order, each with a hint where one is known.
  std::vector<Failure> warnings;
};

// Combines a program's `uses` with the dotted paths of the functions that the host declares.
ScriptSignature DescribeScript(std::span<const GlobalUse> uses, std::string_view source,
                               std::span<const std::string> host_functions);

}  // namespace sandglass::sandscript
