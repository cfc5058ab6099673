// A compiled program of either language.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/safescript/code.h"
#include "core/safescript/linked_program.h"
#include "core/sandscript/compiler.h"
#include "core/session/execution.h"

namespace sandglass {

enum class Language : uint8_t { kSafescript, kSandScript };

struct ProgramSource {
  Language language = Language::kSandScript;
  std::string text;
  bool typescript = false;  // SandScript: accept and ignore erasable TypeScript.
  safescript::ModuleTexts modules;
  std::vector<safescript::CustomOp> ops;
};

// 64 hex digits that digest all of `source` but how it was saved: the first key of a cache.
std::string ProgramId(const ProgramSource& source);

// The second level of a cache, through which Safescript programs that differ only cosmetically
// share their bytecode. It is called on the thread that compiles.
class CodeCache {
 public:
  virtual ~CodeCache() = default;

  // Null if there is none. A key is 32 bytes.
  virtual std::shared_ptr<const Module> Find(const std::string& key) = 0;
  virtual void Insert(const std::string& key, std::shared_ptr<const Module> module,
                      size_t size_bytes) = 0;
};

// Immutable: any number of executions, on any threads, may share one.
class Program {
 public:
  // Any thread, with 1 MB of stack to spare. Takes time in proportion to the sources.
  static Result<std::shared_ptr<const Program>> Compile(ProgramSource source,
                                                        CodeCache* cache = nullptr);

  Language language() const { return linked_ ? Language::kSafescript : Language::kSandScript; }
  // An estimate of the memory held, with bytecode that may be shared.
  size_t size_bytes() const { return size_bytes_; }
  const Module& module() const { return *code_.module; }

  // These require Safescript. The linked program has the hash, the docs and the functions' names,
  // and is what the transpilers take.
  const safescript::LinkedProgram& linked() const { return *linked_; }
  const safescript::Code& code() const { return code_; }
  // Of each function, in order. Fails with `limit` if the flows were too many.
  const Result<std::vector<safescript::Signature>>& signatures() const { return signatures_; }

  // Requires SandScript.
  sandscript::ScriptSignature Describe(std::span<const HostFunction> host_functions) const;

  // The refusal that an execution with these options would start with, if any: a policy's, a
  // warning under `refuse_warnings`, a journal that cannot be kept, or an unknown function.
  std::optional<Failure> Check(const RunOptions& options) const;

 private:
  Program() = default;

  static Result<std::shared_ptr<const Program>> CompileSafescript(ProgramSource source,
                                                                  CodeCache* cache);
  static Result<std::shared_ptr<const Program>> CompileSandScript(const ProgramSource& source);
  std::optional<Failure> CheckSafescript(const RunOptions& options) const;
  std::optional<Failure> CheckSandScript(const RunOptions& options) const;

  safescript::Code code_;
  std::shared_ptr<const safescript::LinkedProgram> linked_;
  Result<std::vector<safescript::Signature>> signatures_{std::vector<safescript::Signature>()};
  std::vector<sandscript::GlobalUse> global_uses_;
  size_t size_bytes_ = 0;
};

}  // namespace sandglass
