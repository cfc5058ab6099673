// Encoding, labels and fuel. The choice of instructions is in instruction_selection.cc.
//
// Fuel is charged for a whole straight run of code, up to its first unconditional transfer, when
// control enters it. A jump that is taken pays for the rest of its target's run, less what it
// skips of its own. So falling through is free, and the total is exact for each basic block,
// except that an exception gets nothing back for the rest of the run that it leaves.
//
// What has been paid for runs with no check, so a jump to the next instruction ends a run that has
// grown long, and any run at which a coroutine suspends.

#include "core/vm/function_builder.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <string>

#include "core/vm/errors.h"
#include "core/vm/frame.h"
#include "core/vm/inline_caches.h"
#include "core/vm/opcodes.h"

namespace sandglass {
namespace {

// A long statement pays one more unit for this many instructions.
constexpr uint32_t kInstructionsPerUnit = 16;
// A run is split once it costs this much.
constexpr uint32_t kLongRunFuel = 64;

KnownShape ClosureShape(FunctionKind kind) {
  if (kind == FunctionKind::kAsync) return KnownShape::kLazyAsyncFunction;
  if (kind == FunctionKind::kGenerator) return KnownShape::kLazyGeneratorFunction;
  if (kind == FunctionKind::kAsyncGenerator) return KnownShape::kLazyAsyncGeneratorFunction;
  return KnownShape::kLazyFunction;
}

CellKind ClosureKind(const FunctionOptions& options) {
  if (options.kind == FunctionKind::kBaseConstructor ||
      options.kind == FunctionKind::kDerivedConstructor) {
    return CellKind::kClassConstructor;
  }
  const bool special =
      options.kind >= FunctionKind::kAsync || options.has_rest || options.has_arguments;
  return special ? CellKind::kSpecialClosure : CellKind::kClosure;
}

[[noreturn]] void RefuseInstruction(size_t max_instructions) {
  throw Abort{ErrorCode::kLimit,
              "The program compiles to over " + std::to_string(max_instructions) +
                  " instructions, too many for its length. Put repeated code in a function."};
}

}  // namespace

FunctionBuilder::FunctionBuilder(ModuleBuilder& module, const FunctionOptions& options)
    : module_(module), options_(options), position_{options.source.begin, 0} {
  code_.reserve(128);
  positions_.reserve(16);
  NewRegister(1 + options.parameter_count + options.has_rest + options.has_arguments);
  if (module.options_.stepping) {
    BeginInstruction(Opcode::kClearRegisters);
    Put(next_register_);
    Put(uint16_t{0});  // Finish fills this in.
  }
}

Register FunctionBuilder::NewRegister(uint32_t count) {
  const Register first = {next_register_};
  next_register_ = Encode(kRegisterEncoding, uint64_t{next_register_} + count);
  register_count_ = std::max(register_count_, next_register_);
  return first;
}

void FunctionBuilder::BeginStatement(uint32_t position) {
  position_ = {position, 0};
  unpaid_instructions_ = 0;
  if (module_.options_.stepping) {
    BeginInstruction(Opcode::kStatement);
    Put(static_cast<int32_t>(position));
  } else {
    ++fuel_;
  }
}

uint32_t FunctionBuilder::BeginVariable(Value name, VariableInfo::Place place, uint16_t index) {
  if (!module_.options_.stepping) return 0;
  variables_.push_back({name.AsString(), place, index, Here().offset, UINT32_MAX});
  return variables_.size() - 1;
}

void FunctionBuilder::EndVariable(uint32_t variable) {
  if (module_.options_.stepping) variables_[variable].end = Here().offset;
}

void FunctionBuilder::BeginInstruction(Opcode opcode) {
  // A StepIterator must be followed by its own jump.
  if (FuelOfOpenRun() >= kLongRunFuel && last_opcode_ != Opcode::kStepIterator) SplitRun();
  const size_t max_instructions = module_.options_.max_instructions;
  if (++module_.instruction_count_ > max_instructions) RefuseInstruction(max_instructions);
  if (++unpaid_instructions_ == kInstructionsPerUnit) {
    unpaid_instructions_ = 0;
    ++fuel_;
  }
  PutOpcode(opcode);
}

void FunctionBuilder::PutOpcode(Opcode opcode) {
  last_opcode_ = opcode;
  instruction_offset_ = code_.size();
  if (positions_.empty() || positions_.back().range.begin != position_.begin ||
      positions_.back().range.end != position_.end) {
    positions_.push_back({instruction_offset_, position_});
  }
  code_.push_back(static_cast<uint16_t>(opcode));
}

template <typename T>
void FunctionBuilder::PutBits(T bits) {
  uint16_t units[sizeof(T) / sizeof(uint16_t)];
  std::memcpy(units, &bits, sizeof(T));
  for (const uint16_t unit : units) code_.push_back(unit);
}

void FunctionBuilder::Put(Register operand) {
  code_.push_back(operand.index);
}

void FunctionBuilder::Put(uint16_t number) {
  code_.push_back(number);
}

void FunctionBuilder::Put(int32_t number) {
  PutBits(number);
}

void FunctionBuilder::Put(Value constant) {
  PutBits(constant.bits());
}

void FunctionBuilder::Put(const void* pointer) {
  PutBits(reinterpret_cast<uintptr_t>(pointer));
}

void FunctionBuilder::Put(CacheSlot /*cache*/) {
  const size_t offset = sizeof(FunctionCaches) + cache_count_++ * sizeof(InlineCache);
  PutBits(Encode(kCacheOffsetEncoding, offset));
}

void FunctionBuilder::Put(std::span<const Register> registers) {
  Put(Encode(kOperandCountEncoding, registers.size()));
  for (const Register operand : registers) Put(operand);
}

void FunctionBuilder::Put(Label label) {
  Point from = Here();
  from.offset = instruction_offset_;
  jumps_.push_back({from, Here().offset, label});
  PutBits(JumpOperand{});
}

Label FunctionBuilder::NewLabel() {
  labels_.emplace_back();
  return {static_cast<uint32_t>(labels_.size() - 1)};
}

void FunctionBuilder::Bind(Label label) {
  // A loop may start here. Splitting early keeps the extra jump out of it, if it is short.
  if (FuelOfOpenRun() >= kLongRunFuel / 2) SplitRun();
  labels_[label.id] = Here();
}

void FunctionBuilder::AddHandler(Label begin, Label end, Label handler, Register exception) {
  handlers_.push_back({begin, end, handler, exception});
}

FunctionBuilder::Point FunctionBuilder::Here() const {
  const uint32_t offset = Encode(kCodeOffsetEncoding, code_.size());
  return {offset, fuel_, static_cast<uint32_t>(run_end_fuel_.size())};
}

uint32_t FunctionBuilder::FuelOfOpenRun() const {
  return fuel_ - (run_end_fuel_.empty() ? 0 : run_end_fuel_.back());
}

void FunctionBuilder::EndRun() {
  longest_run_fuel_ = std::max(longest_run_fuel_, FuelOfOpenRun());
  run_end_fuel_.push_back(fuel_);
}

// The jump is not counted as an instruction, so the total stays the same.
void FunctionBuilder::SplitRun() {
  const Label next = NewLabel();
  PutOpcode(Opcode::kJump);
  Put(next);
  EndRun();
  labels_[next.id] = Here();
}

int32_t FunctionBuilder::FuelAhead(const Point& point) const {
  return Encode(kFuelEncoding, run_end_fuel_[point.run] - point.fuel);
}

// A jump backwards is a turn of a loop, and costs one unit more.
void FunctionBuilder::ResolveJumps() {
  for (const PendingJump& jump : jumps_) {
    const Point& target = labels_[jump.label.id];
    const auto distance = static_cast<int32_t>(target.offset - jump.from.offset);
    const JumpOperand operand = {
        distance, FuelAhead(target) - FuelAhead(jump.from) + (distance <= 0 ? 1 : 0)};
    std::memcpy(&code_[jump.operand_offset], &operand, sizeof(operand));
  }
}

const FunctionCode* FunctionBuilder::Finish(std::span<const Capture> captures) {
  if (options_.kind == FunctionKind::kAsync) EmitAsyncRejection();
  EndRun();
  ResolveJumps();
  register_count_ = std::max<uint16_t>(register_count_, 1 + kMinArgumentRegisters);
  if (module_.options_.stepping) code_[kOffsetOf<Opcode::kClearRegisters, 1>] = register_count_;

  std::vector<ExceptionHandler> handlers;
  for (const PendingHandler& pending : handlers_) {
    const Point& target = labels_[pending.handler.id];
    handlers.push_back({labels_[pending.begin.id].offset, labels_[pending.end.id].offset,
                        target.offset, FuelAhead(target), pending.exception.index});
  }

  const Realm& realm = module_.realm();
  auto* code = new (module_.Allocate(sizeof(FunctionCode))) FunctionCode{
      .instructions = module_.Copy<uint16_t>(code_).data(),
      .frame_bytes = static_cast<uint32_t>(sizeof(Frame) + register_count_ * sizeof(Value)),
      .entry_fuel =
          Encode(kFuelEncoding, uint64_t{1} + FuelAhead({}) + options_.parameter_count / 32),
      .longest_run_fuel = longest_run_fuel_,
      .parameter_count = Encode(kRegisterEncoding, options_.parameter_count),
      .register_count = register_count_,
      .length = Encode(kRegisterEncoding, options_.length),
      .kind = options_.kind,
      .closure_kind = ClosureKind(options_),
      .has_rest = options_.has_rest,
      .has_arguments = options_.has_arguments,
      .cache_count = cache_count_,
      .instruction_units = Here().offset,
      .closure_shape = realm.shape(ClosureShape(options_.kind)),
      .name = options_.name.IsString() ? options_.name.AsString() : realm.names.empty.AsString(),
      .source = options_.source,
      .captures = module_.Copy(captures),
      .handlers = module_.Copy<ExceptionHandler>(handlers),
      .positions = module_.Copy<PositionEntry>(positions_),
      .variables = module_.Copy<VariableInfo>(variables_)};
  module_.AddFunction(code);
  return code;
}

// Whatever an async function does not catch rejects its promise.
void FunctionBuilder::EmitAsyncRejection() {
  const Label begin = NewLabel();
  const Label handler = NewLabel();
  labels_[begin.id].offset = 0;
  Bind(handler);
  AddHandler(begin, handler, handler, This());
  BeginInstruction(Opcode::kRejectAsync);
  Put(This());
}

}  // namespace sandglass
