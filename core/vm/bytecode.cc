#include "core/vm/bytecode.h"

#include <algorithm>

#include "core/vm/number_text.h"
#include "core/vm/opcodes.h"

namespace sandglass {
namespace {

constexpr std::string_view kOpcodeNames[] = {
#define V(name, format) #name,
    SANDGLASS_OPCODES(V)
#undef V
};

std::string ConstantText(Value constant) {
  constexpr uint32_t kMaxShownLength = 60;
  if (constant.IsString()) {
    const StringView text = constant.AsString()->FlatView();
    return '"' + text.Slice(0, std::min(text.length(), kMaxShownLength)).ToUtf8() + '"';
  }
  NumberBuffer buffer;
  if (constant.IsNumber()) return std::string(FormatNumber(constant.AsNumber(), buffer));
  if (constant.IsBool()) return constant.AsBool() ? "true" : "false";
  if (constant.IsNullish()) return constant.IsNull() ? "null" : "undefined";
  return constant.IsEmpty() ? "empty" : "data";
}

std::string RegisterText(uint16_t index) {
  return "r" + std::to_string(index);
}

// Addresses and caches are left out: they mean nothing outside.
void DecodeOperands(const uint16_t* pc, DecodedInstruction& instruction) {
  const auto opcode = static_cast<Opcode>(*pc);
  const std::string_view format = FormatOf(opcode);
  std::vector<std::string>& operands = instruction.operands;
  for (size_t index = 0; index < format.size(); ++index) {
    const uint16_t* operand = pc + OperandOffset(opcode, index);
    switch (format[index]) {
      case 'r':
        operands.push_back(RegisterText(*operand));
        break;
      case 'n':
        operands.push_back(std::to_string(*operand));
        break;
      case 'i':
        operands.push_back(std::to_string(ReadOperand<int32_t>(operand)));
        break;
      case 'k':
        operands.push_back(ConstantText(Value::FromBits(ReadOperand<uint64_t>(operand))));
        break;
      case 'j':
        operands.push_back("@" +
                           std::to_string(instruction.offset + ReadOperand<int32_t>(operand)));
        break;
      case '*':
        operands.pop_back();
        for (uint16_t i = 0; i < operand[-1]; ++i) operands.push_back(RegisterText(operand[i]));
        break;
      default:
        break;
    }
  }
}

uint32_t NextInstructionOffset(const FunctionCode& code, uint32_t offset) {
  const auto opcode = static_cast<Opcode>(code.instructions[offset]);
  const std::string_view format = FormatOf(opcode);
  const uint32_t end = offset + OperandOffset(opcode, format.size());
  return format.ends_with('*') ? end + code.instructions[end - 1] : end;
}

}  // namespace

SourceRange FunctionCode::PositionAt(const uint16_t* pc) const {
  const auto offset = static_cast<uint32_t>(pc - instructions);
  const auto after =
      std::partition_point(positions.begin(), positions.end(),
                           [&](const PositionEntry& entry) { return entry.offset < offset; });
  return after == positions.begin() ? SourceRange{source.begin, 0} : (after - 1)->range;
}

std::vector<uint32_t> InstructionOffsets(const FunctionCode& code) {
  std::vector<uint32_t> offsets;
  for (uint32_t offset = 0; offset < code.instruction_units;
       offset = NextInstructionOffset(code, offset)) {
    offsets.push_back(offset);
  }
  offsets.shrink_to_fit();
  return offsets;
}

SourceRange SourceOfInstruction(const FunctionCode& code, uint32_t offset) {
  return code.PositionAt(code.instructions + offset + 1);
}

DecodedInstruction DecodeInstruction(const FunctionCode& code, uint32_t offset) {
  const uint16_t* pc = code.instructions + offset;
  DecodedInstruction instruction = {
      offset, kOpcodeNames[*pc], {}, SourceOfInstruction(code, offset)};
  DecodeOperands(pc, instruction);
  return instruction;
}

}  // namespace sandglass
