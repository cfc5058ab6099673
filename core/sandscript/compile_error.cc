#include "core/sandscript/compile_error.h"

#include <utility>

namespace sandglass::sandscript {

void Refuse(ErrorCode code, uint32_t offset, MessageParts message) {
  std::string text;
  for (const std::string_view part : message) text += part;
  throw CompileError{code, std::move(text), offset};
}

void SyntaxError(uint32_t offset, MessageParts message) {
  Refuse(ErrorCode::kSyntax, offset, message);
}

void SyntaxError(uint32_t offset, const char* message) {
  Refuse(ErrorCode::kSyntax, offset, {message});
}

void Unsupported(uint32_t offset, const char* message) {
  Refuse(ErrorCode::kUnsupported, offset, {message});
}

void SearchBudget::RefuseSearch(uint32_t offset) {
  Refuse(
      ErrorCode::kLimit, offset,
      {"Too many statements stand deep inside labels, loops or 'catch' blocks. Nest them less."});
}

void NestingLevel::RefuseDepth(int max_depth, uint32_t offset) {
  Refuse(ErrorCode::kLimit, offset,
         {"The code is nested or chained more than ", std::to_string(max_depth),
          " levels deep. Split it into several statements."});
}

}  // namespace sandglass::sandscript
