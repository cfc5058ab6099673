// The limits of the Safescript compiler. Passing one is a `limit` failure unless it says otherwise.

#pragma once

#include <cstddef>
#include <cstdint>

namespace sandglass::safescript {

inline constexpr size_t kMaxSourceBytes = size_t{4} << 20;  // The entry and the modules it reaches.
inline constexpr size_t kMaxModules = 256;
inline constexpr size_t kMaxImports = 2048;    // In all modules together.
inline constexpr uint32_t kMaxNesting = 1000;  // Of expressions, blocks and types.
inline constexpr size_t kMaxParameters = 255;
inline constexpr size_t kMaxCustomOps = 4096;
inline constexpr size_t kMaxCustomOpFields = 100'000;  // Of all ops together.
// Of an identifier, a custom op or its field. Signatures and records of calls repeat them.
inline constexpr size_t kMaxNameBytes = 256;
inline constexpr size_t kMaxTranspiledBytes = size_t{64} << 20;

// The nodes of the DAG, besides one for every two bytes of source.
inline constexpr size_t kMaxExtraNodes = 400'000;
// The labels in the signatures of all functions, each with the string that holds it.
inline constexpr size_t kMaxListedLabelBytes = size_t{32} << 20;

// The work that a stage may do, in steps of a few nanoseconds. Each stage is also allowed a few
// steps for each byte of source, so only a program that multiplies the work can run out.
inline constexpr size_t kStepsPerSourceByte = 2;
inline constexpr size_t kFlowSteps = 8'000'000;
// Past these, types and polynomials are "unknown", which is no failure.
inline constexpr size_t kInferenceSteps = 1'000'000;
inline constexpr size_t kPolynomialSteps = 2'000'000;
inline constexpr size_t kMaxPolynomialDegree = 64;

}  // namespace sandglass::safescript
