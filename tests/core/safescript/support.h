#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/base/json_text.h"
#include "core/safescript/linked_program.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass::safescript {

inline std::shared_ptr<const LinkedProgram> Linked(Sources sources) {
  const auto program = LinkedProgram::Link(std::move(sources));
  if (!program.ok()) throw std::runtime_error(FormatFailure(program.failure()));
  return *program;
}

// "CODE LINE:COLUMN: MESSAGE", or "linked".
inline std::string LinkOutcome(Sources sources) {
  const auto program = LinkedProgram::Link(std::move(sources));
  return program.ok() ? "linked" : FormatFailure(program.failure());
}

// Of `main`.
inline Signature SignatureOf(Sources sources) {
  const auto program = Linked(std::move(sources));
  const Result<Signature> signature = program->GetSignature(*program->FindFunction(""));
  if (!signature.ok()) throw std::runtime_error(FormatFailure(signature.failure()));
  return *signature;
}

inline std::shared_ptr<const Program> Compiled(Sources sources, CodeCache* cache = nullptr) {
  const auto program = Program::Compile({.language = Language::kSafescript,
                                         .text = std::move(sources.entry),
                                         .modules = std::move(sources.modules),
                                         .ops = std::move(sources.ops)},
                                        cache);
  if (!program.ok()) throw std::runtime_error(FormatFailure(program.failure()));
  return *program;
}

// The one argument of a host call.
inline JsonMembers FieldsOf(const SeenCall& call) {
  return *JsonMembers::Of(JsonElements(call.args_json)->front());
}

inline Reply ReplyWithBody(std::string_view body) {
  return {.text = JsonObjectWriter().Number("status", 200).String("body", body).Finish()};
}

inline std::string Repeat(std::string_view text, size_t count) {
  std::string repeated;
  for (size_t i = 0; i < count; ++i) repeated += text;
  return repeated;
}

}  // namespace sandglass::safescript
