// How every stage of the compiler gives up. The exception never leaves Compile.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "core/base/failure.h"
#include "core/base/step_budget.h"

namespace sandglass::sandscript {

struct CompileError {
  ErrorCode code;
  std::string message;
  uint32_t offset;
};

// The message comes in parts, so that recursive callers keep no strings on the stack.
using MessageParts = std::initializer_list<std::string_view>;

[[noreturn]] void Refuse(ErrorCode code, uint32_t offset, MessageParts message);
[[noreturn]] void SyntaxError(uint32_t offset, MessageParts message);
[[noreturn]] void SyntaxError(uint32_t offset, const char* message);
[[noreturn]] void Unsupported(uint32_t offset, const char* message);

// How deep statements, expressions and types may stand inside one another.
inline constexpr int kMaxNesting = 500;
// The same, also counting each link of a chain such as `a + b + c` or `a.b().c()`.
inline constexpr int kMaxTreeDepth = 1000;

// A capture repeats in every function that it passes through, and a jump in every `finally`. This
// many of each keeps their total from being the product of the source's length and its depth.
constexpr size_t ExpansionBudget(size_t source_bytes) {
  return 10'000 + source_bytes / 2;
}

// Real programs need a fraction of this, but `yield*` alone makes dozens from a few bytes.
constexpr size_t MaxInstructions(size_t source_bytes) {
  return 100'000 + source_bytes;
}

// Bounds one stage's searches through what encloses a statement, such as the labels around a
// `break`. A step is far cheaper than an expansion, so there are several for each.
class SearchBudget {
 public:
  explicit SearchBudget(size_t source_bytes)
      : steps_(kStepsPerExpansion * ExpansionBudget(source_bytes)) {}

  // Fails with `limit` once it has run out.
  void Step(uint32_t offset) {
    if (!steps_.Spend(1)) RefuseSearch(offset);
  }

 private:
  static constexpr size_t kStepsPerExpansion = 8;

  [[noreturn]] static void RefuseSearch(uint32_t offset);

  StepBudget steps_;
};

// Counts one level of recursion while it lives, and fails with `limit` past `max_depth`.
class NestingLevel {
 public:
  NestingLevel(int& depth, int max_depth, uint32_t offset) : depth_(depth) {
    if (depth_ >= max_depth) RefuseDepth(max_depth, offset);
    ++depth_;
  }
  ~NestingLevel() { --depth_; }
  NestingLevel(const NestingLevel&) = delete;
  NestingLevel& operator=(const NestingLevel&) = delete;

  [[noreturn]] static void RefuseDepth(int max_depth, uint32_t offset);

 private:
  int& depth_;
};

}  // namespace sandglass::sandscript
