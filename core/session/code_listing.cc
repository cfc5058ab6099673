#include "core/session/code_listing.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/held_bytes.h"
#include "core/session/report_text.h"
#include "core/vm/opcodes.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

std::vector<const FunctionCode*> EntryFirst(const Module& module) {
  std::vector<const FunctionCode*> functions = {&module.entry()};
  for (const FunctionCode* code : module.functions()) {
    if (code != &module.entry()) functions.push_back(code);
  }
  return functions;
}

std::vector<uint32_t> LineStarts(std::string_view source) {
  std::vector<uint32_t> starts = {0};
  for (uint32_t i = 0; i < source.size(); ++i) {
    const bool ends_line =
        source[i] == '\n' || (source[i] == '\r' && source.substr(i, 2) != "\r\n");
    if (ends_line) starts.push_back(i + 1);
  }
  starts.shrink_to_fit();
  return starts;
}

// The source position that the instruction announces, if it is a Statement.
std::optional<uint32_t> StatementAt(const uint16_t* instruction) {
  if (static_cast<Opcode>(*instruction) != Opcode::kStatement) return std::nullopt;
  return ReadOperand<uint32_t>(instruction + kOffsetOf<Opcode::kStatement, 0>);
}

// The same for an instruction of the entry function, if the statement is at the top level.
std::optional<uint32_t> TopLevelStatementAt(const sandscript::CompiledScript& script,
                                            uint32_t offset) {
  const std::optional<uint32_t> position =
      StatementAt(script.module->entry().instructions + offset);
  const std::vector<uint32_t>& statements = script.top_level_statements;
  if (!position || !std::binary_search(statements.begin(), statements.end(), *position)) {
    return std::nullopt;
  }
  return position;
}

bool ReadNumber(std::string_view text, uint32_t& number) {
  return absl::SimpleAtoi({text.data(), text.size()}, &number);
}

}  // namespace

std::optional<JumpTarget> JumpTarget::FromText(std::string_view text) {
  JumpTarget target;
  const size_t colon = text.find(':');
  if (!ReadNumber(text.substr(0, colon), target.chunk)) return std::nullopt;
  if (colon == std::string_view::npos) return target;
  if (!ReadNumber(text.substr(colon + 1), target.position.emplace())) return std::nullopt;
  return target;
}

std::string JumpTarget::ToText() const {
  return std::to_string(chunk) + (position ? ":" + std::to_string(*position) : "");
}

Result<ParseResult> CodeListing::Append(std::string_view source, size_t max_bytes) {
  Result<sandscript::CompiledScript> script = sandscript::Compile(source, {.session_chunk = true});
  if (!script.ok()) return script.failure();
  script->global_uses = std::vector<sandscript::GlobalUse>();
  Chunk chunk = {std::move(*script), static_cast<uint32_t>(functions_.size()), LineStarts(source)};
  const Module& module = *chunk.script.module;
  size_t chunk_bytes = sizeof(Chunk) + module.size_bytes() + HeldBytes(chunk.line_starts) +
                       HeldBytes(chunk.script.top_level_statements);

  ParseResult result = {.chunk = chunk_count(), .start_index = instruction_count_};
  std::vector<Function> functions;
  for (const FunctionCode* code : EntryFirst(module)) {
    functions.push_back(
        {code, result.chunk, result.start_index + result.instructions, InstructionOffsets(*code)});
    result.instructions += functions.back().offsets.size();
    chunk_bytes += sizeof(Function) + HeldBytes(functions.back().offsets);
  }
  chunk.jump_targets = JumpTargetsOf(chunk, functions.front());
  chunk_bytes += HeldBytes(chunk.jump_targets);
  // There must be room for the copy that runs, too.
  if (bytes() + chunk_bytes + module.size_bytes() > max_bytes) {
    return Failure{ErrorCode::kMemory, "The chunk's code does not fit in the session's " +
                                           std::to_string(max_bytes) + " bytes of memory."};
  }
  bytes_ += chunk_bytes;
  source_bytes_ += source.size();
  instruction_count_ += result.instructions;
  chunks_.push_back(std::move(chunk));
  std::move(functions.begin(), functions.end(), std::back_inserter(functions_));
  return result;
}

std::vector<CodeListing::Statement> CodeListing::JumpTargetsOf(const Chunk& chunk,
                                                               const Function& entry) {
  std::vector<Statement> targets;
  targets.reserve(chunk.script.top_level_statements.size());
  for (uint32_t i = 0; i < entry.offsets.size(); ++i) {
    if (const std::optional<uint32_t> position =
            TopLevelStatementAt(chunk.script, entry.offsets[i])) {
      targets.push_back({*position, entry.first_index + i});
    }
  }
  std::sort(targets.begin(), targets.end());
  return targets;
}

const CodeListing::Function& CodeListing::FunctionAt(uint32_t index) const {
  const auto after =
      std::partition_point(functions_.begin(), functions_.end(),
                           [&](const Function& function) { return function.first_index <= index; });
  return after[-1];
}

std::optional<InstructionInfo> CodeListing::Instruction(uint32_t index) const {
  if (index >= instruction_count_) return std::nullopt;
  const Function& function = FunctionAt(index);
  const DecodedInstruction decoded =
      DecodeInstruction(*function.code, function.offsets[index - function.first_index]);
  const std::string opcode(decoded.opcode);
  return InstructionInfo{.opcode = opcode,
                         .operands = decoded.operands,
                         .text = opcode + (decoded.operands.empty() ? "" : " ") +
                                 absl::StrJoin(decoded.operands, ", "),
                         .function = CutName(function.code->name),
                         .chunk = function.chunk,
                         .source_start = decoded.source.begin,
                         .source_end = std::max(decoded.source.begin, decoded.source.end),
                         .line = LineOf(function.chunk, decoded.source.begin),
                         .is_jump_target = TargetAt(index).has_value()};
}

std::vector<uint32_t> CodeListing::InstructionsForRange(uint32_t chunk, uint32_t start,
                                                        uint32_t end) const {
  std::vector<uint32_t> indexes;
  if (chunk >= chunk_count()) return indexes;
  for (size_t i = chunks_[chunk].first_function;
       i < functions_.size() && functions_[i].chunk == chunk; ++i) {
    uint32_t index = functions_[i].first_index;
    for (const uint32_t offset : functions_[i].offsets) {
      const uint32_t position = SourceOfInstruction(*functions_[i].code, offset).begin;
      if (position >= start && position < end) indexes.push_back(index);
      ++index;
    }
  }
  return indexes;
}

uint32_t CodeListing::LineOf(uint32_t chunk, uint32_t position) const {
  const std::vector<uint32_t>& starts = chunks_[chunk].line_starts;
  return std::upper_bound(starts.begin(), starts.end(), position) - starts.begin();
}

std::optional<JumpTarget> CodeListing::TargetAt(uint32_t index) const {
  if (index >= instruction_count_) return std::nullopt;
  const Function& function = FunctionAt(index);
  const sandscript::CompiledScript& script = chunks_[function.chunk].script;
  if (function.code != &script.module->entry()) return std::nullopt;
  if (index == function.first_index) return JumpTarget{function.chunk};
  const std::optional<uint32_t> position =
      TopLevelStatementAt(script, function.offsets[index - function.first_index]);
  if (!position) return std::nullopt;
  return JumpTarget{function.chunk, position};
}

std::optional<uint32_t> CodeListing::IndexOf(const JumpTarget& target) const {
  if (target.chunk >= chunk_count()) return std::nullopt;
  const Chunk& chunk = chunks_[target.chunk];
  if (!target.position) return functions_[chunk.first_function].first_index;
  const std::vector<Statement>& targets = chunk.jump_targets;
  const auto found =
      std::lower_bound(targets.begin(), targets.end(), Statement{*target.position, 0});
  if (found == targets.end() || found->position != *target.position) return std::nullopt;
  return found->index;
}

Value CodeListing::Load(Vm& vm, uint32_t chunk_index) {
  Chunk& chunk = chunks_[chunk_index];
  if (chunk.loaded) return chunk.entry;
  const std::string_view source = SourceOf(chunk_index);
  vm.ChargeBytes(source.size());
  const Result<sandscript::CompiledScript> script =
      sandscript::Compile(source, {.session_chunk = true, .target = &vm});
  if (!script.ok()) throw Abort{script.failure().code, script.failure().message};
  chunk.loaded = script->module;
  loaded_bytes_ += chunk.loaded->size_bytes();
  loaded_source_bytes_ += source.size();
  uint32_t function = chunk.first_function;
  for (const FunctionCode* code : EntryFirst(*chunk.loaded)) loaded_[code] = function++;
  chunk.entry = vm.Load(*chunk.loaded);
  return chunk.entry;
}

void CodeListing::Unload() {
  for (Chunk& chunk : chunks_) {
    chunk.loaded = nullptr;
    chunk.entry = {};
  }
  loaded_.clear();
  loaded_bytes_ = 0;
  loaded_source_bytes_ = 0;
}

void CodeListing::Trace(Tracer& tracer) const {
  for (const Chunk& chunk : chunks_) tracer.Visit(chunk.entry);
}

uint32_t CodeListing::IndexOf(const TraceEntry& place) const {
  const Function& function = functions_[loaded_.at(place.code)];
  // The pc is inside its instruction or just after it, unless the function has only just begun.
  const auto after = std::lower_bound(function.offsets.begin() + 1, function.offsets.end(),
                                      place.pc - place.code->instructions);
  return function.first_index + (after - function.offsets.begin()) - 1;
}

const uint16_t* CodeListing::AddressOf(const FunctionCode* code, uint32_t index) const {
  const Function& function = functions_[loaded_.at(code)];
  return code->instructions + function.offsets[index - function.first_index];
}

}  // namespace sandglass
