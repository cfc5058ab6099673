// The first step of compiling Safescript: parse, verify imports, and resolve every call. The second
// step, in code.h, makes bytecode that all programs with the same Key() can share.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/safescript/signature.h"
#include "core/safescript/sources.h"

namespace sandglass::safescript {

struct Linkage;

// Immutable, so any thread may use it. It keeps the names, declared types, positions and docs of
// the sources that were sent. A `function` is an index into the entry source's own functions.
class LinkedProgram {
 public:
  // Fails with `syntax`, `check`, `import` or `limit`, and with `argument` for a malformed custom
  // op. Time and memory are bounded by the size of the sources plus a constant. Needs 1 MB of
  // stack.
  static Result<std::shared_ptr<const LinkedProgram>> Link(Sources sources);

  explicit LinkedProgram(std::unique_ptr<const Linkage> linkage);
  ~LinkedProgram();

  // The normalized hash of the entry source, "sha256:…". Computed on each call.
  std::string Hash() const;
  // 32 bytes that digest all that bytecode is made from, and no name or position. Computed on each
  // call. Unlike the hash, it covers unpinned modules, custom ops, and how arguments were matched.
  std::string Key() const;

  uint32_t function_count() const;
  std::string_view FunctionName(uint32_t function) const;
  // An empty name means `main`, or else the first function. Fails with `argument`.
  Result<uint32_t> FindFunction(std::string_view name) const;
  // The functions without parameters, in order: what a test run calls.
  std::vector<std::string> TestFunctions() const;

  // Computed on each call, so keep the result. Fails with `limit` if the flows are too many.
  Result<Signature> GetSignature(uint32_t function) const;
  // Of every function, in order. Cheaper than asking for each.
  Result<std::vector<Signature>> GetSignatures() const;
  // Whether a run may use cryptographic randomness, which includes `aesEncrypt`'s nonce.
  bool DrawsRandomness(uint32_t function) const;

  // Markdown made of the entry source's `doc` annotations. Empty if there are none.
  std::string SkillDocs() const;

  // Completes a failure of a run with its place, source line and stack, and with any names that the
  // shared bytecode could not put in its message. `positions` are the bytecode's source positions,
  // innermost frame first.
  void Locate(std::span<const uint32_t> positions, Failure& failure) const;

  // An estimate of the memory held.
  size_t ByteSize() const;

  const Linkage& linkage() const { return *linkage_; }

 private:
  std::unique_ptr<const Linkage> linkage_;
};

}  // namespace sandglass::safescript
