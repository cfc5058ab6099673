// Reads a function one instruction at a time, where the whole of Disassemble would be too large.
// Each offset must be that of an instruction. Defined in bytecode.cc.

#pragma once

#include <cstdint>

#include "core/vm/bytecode.h"

namespace sandglass {

uint32_t NextInstructionOffset(const FunctionCode& code, uint32_t offset);
SourceRange SourceOfInstruction(const FunctionCode& code, uint32_t offset);
DecodedInstruction DecodeInstruction(const FunctionCode& code, uint32_t offset);

}  // namespace sandglass
