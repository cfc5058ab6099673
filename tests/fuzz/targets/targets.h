// The fuzz targets. Each takes any bytes, and aborts if the product breaks one of its promises.

#pragma once

#include <string_view>

namespace sandglass::fuzz {

// V(Name, the name on the command line and of its folder of findings, where its seeds are)
#define SANDGLASS_FUZZ_TARGETS(V)                                        \
  V(SandScriptText, "sandscript_text", "tests/core/language")            \
  V(SandScriptGrammar, "sandscript_grammar", "")                         \
  V(SafescriptText, "safescript_text", "tests/core/safescript/programs") \
  V(SafescriptGrammar, "safescript_grammar", "")                         \
  V(RegExp, "regexp", "")                                                \
  V(Json, "json", "")                                                    \
  V(Journal, "journal", "")                                              \
  V(Session, "session", "")                                              \
  V(Frames, "frames", "")                                                \
  V(Message, "message", "")                                              \
  V(Snapshot, "snapshot", "")

#define V(name, text, seeds) void Fuzz##name(std::string_view input);
SANDGLASS_FUZZ_TARGETS(V)
#undef V

struct Target {
  std::string_view name;
  std::string_view seed_folder;  // Empty if random bytes are as good a start as any.
  void (*run)(std::string_view input);
};

inline constexpr Target kTargets[] = {
#define V(name, text, seeds) {text, seeds, &Fuzz##name},
    SANDGLASS_FUZZ_TARGETS(V)
#undef V
};

}  // namespace sandglass::fuzz
