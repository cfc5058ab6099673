#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/base/source_text.h"
#include "core/base/step_budget.h"

namespace sandglass::safescript {

// A source and its name, which is empty for the entry.
struct SourceFile {
  std::string name;
  std::string text;  // Without a byte-order mark.
};

inline Failure FailureIn(const SourceFile& file, uint32_t offset, ErrorCode code,
                         std::string message) {
  Failure failure = FailureAt(code, std::move(message), file.text, offset);
  failure.location.file = file.name;
  return failure;
}

// Carries a failure from deep in the compiler to its public functions, which return it.
struct CompileError {
  Failure failure;
};

[[noreturn]] inline void Refuse(const SourceFile& file, uint32_t offset, ErrorCode code,
                                std::string message) {
  throw CompileError{FailureIn(file, offset, code, std::move(message))};
}

[[noreturn]] inline void Refuse(ErrorCode code, std::string message) {
  throw CompileError{{.code = code, .message = std::move(message)}};
}

template <typename Body>
auto CatchCompileError(Body&& body) -> Result<decltype(body())> {
  try {
    return body();
  } catch (CompileError& error) {
    return std::move(error.failure);
  }
}

// A name as messages quote it, cut short if it is very long.
inline std::string Quoted(std::string_view name) {
  const std::string_view shown = Utf8Prefix(name, 200);
  return "`" + std::string(shown) + (shown.size() < name.size() ? "…`" : "`");
}

}  // namespace sandglass::safescript
