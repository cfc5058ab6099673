// Every built-in op is one row, written beside its function (see op_rows.h). Inference, signatures,
// code generation and the transpilers all read the rows.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace sandglass {
class Value;
class Vm;
}  // namespace sandglass

namespace sandglass::safescript {

inline constexpr size_t kMaxOpFields = 7;
inline constexpr size_t kMaxOpResults = 4;

// A list that a constant table can hold.
template <typename T, size_t kCapacity>
class FixedList {
 public:
  constexpr FixedList(std::initializer_list<T> items) {
    for (const T& item : items) items_[size_++] = item;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

 private:
  T items_[kCapacity] = {};
  size_t size_ = 0;
};

// What an op's field accepts. A one-field result stands for its value in all but the first.
enum class Accepts : uint8_t {
  kAnything,
  kValue,  // Anything.
  kString,
  kText,  // A string; or a number, a boolean or an array, which is printed.
  kNumber,
  kTruth,  // Anything, as a condition.
  kArray,
  kRecord,
};

// For messages: "a string", and so on.
constexpr std::string_view Describe(Accepts accepts) {
  constexpr std::string_view kDescriptions[] = {"given",    "given", "a string", "a string",
                                                "a number", "given", "an array", "a record"};
  return kDescriptions[static_cast<size_t>(accepts)];
}

// The type that inference assumes. The hash depends on these, so they can never change.
enum class Guess : uint8_t {
  kNothing,
  kString,
  kNumber,
  kBoolean,
  kStrings,
  kRecord,
  kShared,       // One unknown for the whole file.
  kSharedArray,  // An array of one.
};

struct OpField {
  enum Use : uint8_t { kRequired, kOptional, kStatic };

  std::string_view name;
  Accepts accepts;
  Guess guess;
  Use use = kRequired;
  std::string_view alias = {};
  std::string_view default_text = {};  // If it has one, it is never left out.
};

struct OpResult {
  std::string_view name;
  Guess guess;
};

enum class Effect : uint8_t {
  kPure,
  kAssertion,
  kClock,       // The source `env:timestamp`.
  kRandomness,  // The source `env:randomBytes`.
  kNonce,       // Randomness that signatures leave out.
  kRequest,     // The source and sink `host:NAME`, named by the static field.
};

// An op's work, and the size of its result, in a signature's complexity. Each is 1 unless stated.
enum class Scaling : uint8_t {
  kConstant,
  kLinear,        // Both are the size of the first field.
  kScan,          // The work is the size of the first field.
  kSearch,        // The work is the size of whichever of the first two fields is written first.
  kSizeOfReply,   // The size is the host's.
  kSizeAsked,     // The size is the first field, if that is a literal, or else its size.
  kSizeOfInputs,  // The size is the sum of the fields' sizes.
};

// What the bound on host calls knows of an op's result.
struct Growth {
  // What bounds the length of the arrays in it.
  enum Arrays : uint8_t { kNoArrays, kFirstText, kSecondText, kInputs, kAppended };

  // With n characters of JSON in the arguments, the result has at most factor * n^power + constant.
  uint32_t factor;
  uint32_t constant;
  Arrays arrays = kNoArrays;
  uint32_t power = 1;
};

// The values of an op's fields, checked and converted, with undefined for one that was left out.
using OpInputs = std::span<const Value>;
// Where it puts the values of its results.
using OpOutputs = std::span<Value>;
using OpFunction = void(Vm& vm, OpInputs in, OpOutputs out);

struct Op {
  enum Traits : uint8_t {
    kPlain = 0,
    kTakesBare = 1,       // `op(x)` passes the first field.
    kStandsForFirst = 2,  // As a one-field result does, although it has more.
  };

  const OpField& field(size_t index) const { return fields.begin()[index]; }
  // The position of the field with this name or alias, or -1.
  int FindField(std::string_view key) const;
  bool ResultStandsForValue() const { return results.size() == 1 || traits == kStandsForFirst; }

  std::string_view name;
  Traits traits;
  FixedList<OpField, kMaxOpFields> fields;
  FixedList<OpResult, kMaxOpResults> results;
  uint32_t memory_bytes;
  uint32_t runtime_ms;
  Scaling scaling;
  Growth growth;
  OpFunction* run;
  Effect effect = Effect::kPure;
};

std::span<const Op> AllOps();
const Op* FindOp(std::string_view name);

inline size_t IndexOf(const Op& op) {
  return &op - AllOps().data();
}

}  // namespace sandglass::safescript
