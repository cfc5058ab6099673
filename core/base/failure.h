// How compiling or running a program fails, in terms that every layer shares.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sandglass {

// V(name, the stable text that callers see)
#define SANDGLASS_ERROR_CODES(V)                                                             \
  V(Syntax, "syntax")                  /* does not parse */                                  \
  V(Unsupported, "unsupported")        /* valid JavaScript outside the subset */             \
  V(Check, "check")                    /* parses, but fails a static check */                \
  V(Import, "import")                  /* a missing module, or a pin that does not hold */   \
  V(Argument, "argument")              /* the request does not fit the program */            \
  V(Policy, "policy")                  /* refused by a policy */                             \
  V(Runtime, "runtime")                /* an uncaught throw, or a failed op */               \
  V(Fuel, "fuel")                      /* that quota ran out */                              \
  V(Memory, "memory")                  /* that quota ran out */                              \
  V(Deadline, "deadline")              /* that quota ran out */                              \
  V(Limit, "limit")                    /* any other stated limit */                          \
  V(Cancelled, "cancelled")            /* the caller ended the run */                        \
  V(UnknownProgram, "unknown_program") /* the program id is not cached: send the source */   \
  V(Snapshot, "snapshot")              /* a snapshot is damaged, or its replay differs */    \
  V(Overloaded, "overloaded")          /* refused before it began: try again */              \
  V(Unavailable, "unavailable")        /* the server is out of reach, or is shutting down */ \
  V(Internal, "internal")              /* a fault of ours */

enum class ErrorCode : uint8_t {
#define V(name, text) k##name,
  SANDGLASS_ERROR_CODES(V)
#undef V
};

std::string_view ErrorCodeName(ErrorCode code);

// A place in a program's source. Lines and columns count from 1, and columns count code points.
struct SourceLocation {
  std::string file;   // The module's name; empty for the entry source.
  uint32_t line = 0;  // 0 if the failure has no place.
  uint32_t column = 0;
};

struct StackEntry {
  std::string function;
  SourceLocation location;
};

// All text is valid UTF-8. The message says what was found and what to write instead.
struct Failure {
  ErrorCode code = ErrorCode::kInternal;
  std::string message;
  SourceLocation location;
  std::string source_line;
  std::vector<StackEntry> stack;  // Innermost call first.
};

}  // namespace sandglass
