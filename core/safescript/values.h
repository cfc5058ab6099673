// Safescript's values in the VM. A record is a plain object whose prototype is never consulted,
// *missing* is undefined, and an integer too large for a double is a BigInt. Nothing is changed
// once the program can see it, so arrays are dense and records have only data properties.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/vm/array.h"
#include "core/vm/bigint.h"
#include "core/vm/string_builder.h"

namespace sandglass::safescript {

// The cell flag of an op's result that stands for its first field.
inline constexpr uint8_t kStandsForValue = 0x80;

// The record, or null if `value` is anything else.
inline Object* AsRecord(Value value) {
  return value.IsObject() && !value.AsObject()->IsArray() ? value.AsObject() : nullptr;
}

// What `value` stands for where a record makes no sense.
inline Value Bare(Value value) {
  const Object* record = AsRecord(value);
  return record != nullptr && record->Has(kStandsForValue) ? record->slots()[0] : value;
}

inline bool IsNumeric(Value value) {
  return value.IsNumber() || value.IsBigInt();
}

// Requires IsNumeric.
inline double NearestDouble(Value value) {
  return value.IsNumber() ? value.AsNumber() : value.AsBigInt()->ToDouble();
}

bool IsTrue(Value value);
bool AreEqual(Vm& vm, Value left, Value right);

// Undefined if the record lacks it.
Value FieldOf(Vm& vm, Object* record, std::string_view name);

// `left + right`. A string that could never be written out within the memory quota ends the run.
String* Join(Vm& vm, String* left, String* right);

// A string as it is; a number or a boolean printed; an array with commas between its elements, in
// which null and missing are empty. Null for anything else, or for an array that holds a record.
String* TextOf(Vm& vm, Value value);

// Calls `visit(key, text)` for each field of the record that is neither null nor missing. Fails,
// calling the field `what`, if it has no text.
void ForEachText(Vm& vm, Object* record, std::string_view what,
                 const std::function<void(PropertyKey, String*)>& visit);

// "a string", "an array", "null"…. Messages name only kinds, since a value may be a secret.
std::string KindOf(Value value);

// Fails the run with `runtime`. The message is shown even if the run has secrets, so it must quote
// no value.
[[noreturn]] void Fail(Vm& vm, std::string_view message);
// "WHAT must be EXPECTED, but it is a number"
[[noreturn]] void FailKind(Vm& vm, std::string_view what, std::string_view expected, Value found);

}  // namespace sandglass::safescript
