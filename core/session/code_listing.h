#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/result.h"
#include "core/sandscript/compiler.h"
#include "core/session/session.h"
#include "core/vm/bytecode.h"
#include "core/vm/errors.h"

namespace sandglass {

// Where a session may be made to continue. It names source, so that it outlasts a release.
struct JumpTarget {
  // As in the journal.
  static std::optional<JumpTarget> FromText(std::string_view text);
  std::string ToText() const;

  uint32_t chunk = 0;
  std::optional<uint32_t> position;  // Of a top-level statement; or else the chunk's start.
};

// A session's chunks, with their instructions numbered in one sequence.
//
// Code that runs must share its names with the VM's heap, so each chunk is compiled twice: once
// here, and once for each VM that runs it. Both have the same instructions.
class CodeListing {
 public:
  // Fails with `memory` if the listing would outgrow `max_bytes`.
  Result<ParseResult> Append(std::string_view source, size_t max_bytes);
  uint32_t chunk_count() const { return static_cast<uint32_t>(chunks_.size()); }
  uint32_t instruction_count() const { return instruction_count_; }
  std::string_view SourceOf(uint32_t chunk) const { return chunks_[chunk].script.module->source(); }
  size_t bytes() const { return bytes_ + loaded_bytes_; }
  size_t unloaded_source_bytes() const { return source_bytes_ - loaded_source_bytes_; }

  std::optional<InstructionInfo> Instruction(uint32_t index) const;
  std::vector<uint32_t> InstructionsForRange(uint32_t chunk, uint32_t start, uint32_t end) const;
  uint32_t LineOf(uint32_t chunk, uint32_t position) const;

  std::optional<JumpTarget> TargetAt(uint32_t index) const;
  // Nothing if there is no such place.
  std::optional<uint32_t> IndexOf(const JumpTarget& target) const;

  // The chunk's entry function in `vm`, which must be the same until Unload.
  Value Load(Vm& vm, uint32_t chunk);
  // Once the VM is gone.
  void Unload();
  void Trace(Tracer& tracer) const;

  // Each takes code that was loaded.
  uint32_t ChunkOf(const FunctionCode* code) const { return functions_[loaded_.at(code)].chunk; }
  uint32_t IndexOf(const TraceEntry& place) const;
  const uint16_t* AddressOf(const FunctionCode* code, uint32_t index) const;

 private:
  struct Function {
    const FunctionCode* code;
    uint32_t chunk;
    uint32_t first_index;
    std::vector<uint32_t> offsets;  // Of each instruction.
  };
  struct Statement {
    bool operator<(const Statement& other) const {
      return std::pair(position, index) < std::pair(other.position, other.index);
    }

    uint32_t position;
    uint32_t index;  // Of the instruction that announces it.
  };
  struct Chunk {
    sandscript::CompiledScript script;
    uint32_t first_function = 0;  // Its entry; the others follow.
    std::vector<uint32_t> line_starts;
    std::vector<Statement> jump_targets;  // Sorted.
    std::shared_ptr<const Module> loaded;
    Value entry;
  };

  static std::vector<Statement> JumpTargetsOf(const Chunk& chunk, const Function& entry);
  const Function& FunctionAt(uint32_t index) const;

  // Append moves no element, since Load may be suspended with a reference to one.
  std::deque<Chunk> chunks_;
  std::deque<Function> functions_;
  std::unordered_map<const FunctionCode*, uint32_t> loaded_;  // To an index in functions_.
  uint32_t instruction_count_ = 0;
  size_t bytes_ = 0;
  size_t loaded_bytes_ = 0;
  size_t source_bytes_ = 0;
  size_t loaded_source_bytes_ = 0;
};

}  // namespace sandglass
