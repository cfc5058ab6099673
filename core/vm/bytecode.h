// Compiled code. It is immutable, and shared by every execution of its program.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/vm/atoms.h"
#include "core/vm/value.h"

namespace sandglass {

class Module;
struct Shape;

enum class FunctionKind : uint8_t {
  kMethod,              // Also arrows and accessors: `new` refuses it.
  kFunction,            // May be called, or constructed.
  kBaseConstructor,     // A class: only `new` may call it.
  kDerivedConstructor,  // Likewise; `this` starts Empty, and its code must return an object.
  kAsync,
  kGenerator,
  kAsyncGenerator,
};

// What takes values from an iterator. A loop never closes one that has ended or thrown, so it need
// not record that. A pattern closes whatever is not recorded as done.
enum class Stepper : uint8_t { kLoop, kPattern };

// A range of bytes in the module's source.
struct SourceRange {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// Where a new closure gets one of its captures from, in the function that makes it.
struct Capture {
  enum class From : uint8_t { kRegister, kCapture };

  From from;
  uint16_t index;
};

// Offsets in these tables are in units from the start of the function's code.
struct ExceptionHandler {
  uint32_t begin;
  uint32_t end;
  uint32_t target;
  int32_t fuel;
  uint16_t exception_register;
};

struct PositionEntry {
  uint32_t offset;
  // What it means is up to the front end. If `range.end` is not 0, the range is the text of
  // the expression that an error here should quote, such as the function of a call.
  SourceRange range;
};

// For the debugger: where a variable is, while the code from `begin` to `end` runs.
struct VariableInfo {
  enum class Place : uint8_t { kRegister, kBox, kCapture, kCapturedBox };

  String* name;
  Place place;
  uint16_t index;
  uint32_t begin;
  uint32_t end;
};

// A frame's registers are `this`, the parameters, the rest array and `arguments` if the function
// has them, and then its locals and temporaries.
struct FunctionCode {
  // The source of the instruction that `pc` is inside of or just after.
  SourceRange PositionAt(const uint16_t* pc) const;
  bool IsCoroutine() const { return kind >= FunctionKind::kAsync; }

  const uint16_t* instructions;
  uint32_t frame_bytes;  // With the Frame itself.
  int32_t entry_fuel;
  uint32_t longest_run_fuel;  // The most that a frame can have paid for ahead.
  uint16_t parameter_count;
  uint16_t register_count;
  uint16_t length;  // The function's `length` property.
  FunctionKind kind;
  CellKind closure_kind;
  bool has_rest;
  bool has_arguments;
  uint32_t cache_count;
  uint32_t instruction_units;
  Shape* closure_shape;
  String* name;
  const Module* module;
  SourceRange source;
  std::span<const Capture> captures;
  std::span<const ExceptionHandler> handlers;  // Innermost first.
  std::span<const PositionEntry> positions;
  std::span<const VariableInfo> variables;
};

// A program's functions and constants. ModuleBuilder makes it.
class Module {
 public:
  const FunctionCode& entry() const { return *entry_; }
  // In the order in which they were finished.
  std::span<const FunctionCode* const> functions() const { return functions_; }
  std::string_view source() const { return source_; }
  const AtomTable& atoms() const { return atoms_; }
  // Atoms in the heap of the Vm that it was built for.
  std::span<String* const> borrowed_atoms() const { return borrowed_atoms_; }
  size_t size_bytes() const { return size_bytes_; }

 private:
  friend class ModuleBuilder;

  const FunctionCode* entry_ = nullptr;
  std::vector<const FunctionCode*> functions_;
  std::string_view source_;
  AtomTable atoms_;
  std::vector<String*> borrowed_atoms_;
  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  size_t size_bytes_ = 0;
};

struct DecodedInstruction {
  uint32_t offset;
  std::string_view opcode;
  std::vector<std::string> operands;  // Such as "r3", "42", "\"name\"" and "@18".
  SourceRange source;
};

std::vector<uint32_t> InstructionOffsets(const FunctionCode& code);
// For these, `offset` must be one of those.
SourceRange SourceOfInstruction(const FunctionCode& code, uint32_t offset);
DecodedInstruction DecodeInstruction(const FunctionCode& code, uint32_t offset);

}  // namespace sandglass
