#pragma once

#include <cstdint>
#include <optional>

#include "core/vm/cell.h"
#include "core/vm/string.h"

namespace sandglass {

struct Symbol : Cell {
  // A class's #name: an own property that reflection never shows and freezing does not affect.
  static constexpr uint8_t kPrivate = 4;
  static constexpr uint8_t kRegistered = 8;  // Made by Symbol.for.

  static Symbol* New(Vm& vm, String* description, uint8_t symbol_flags = 0);

  String* description;  // Flat, or null.
};

// An array index, an atom or a symbol. Equal keys have equal bits. Vm::Key and ToPropertyKey
// make them.
class PropertyKey {
 public:
  static constexpr uint32_t kMaxIndex = UINT32_MAX - 1;

  constexpr PropertyKey() = default;  // No key.
  PropertyKey(const Symbol* symbol) : value_(symbol) {}
  static constexpr PropertyKey Index(uint32_t index) {
    return FromRaw(Value::Int(static_cast<int32_t>(index)));
  }
  // `raw` is an atom, a symbol, or another key's raw().
  static constexpr PropertyKey FromRaw(Value raw) {
    PropertyKey key;
    key.value_ = raw;
    return key;
  }

  bool IsNone() const { return value_.IsEmpty(); }
  bool IsIndex() const { return value_.IsInt(); }
  bool IsString() const { return value_.IsString(); }
  bool IsSymbol() const { return value_.IsSymbol(); }
  bool IsPrivate() const { return IsSymbol() && AsSymbol()->Has(Symbol::kPrivate); }
  uint32_t AsIndex() const { return static_cast<uint32_t>(value_.AsInt()); }
  String* AsString() const { return value_.AsString(); }
  Symbol* AsSymbol() const { return value_.AsSymbol(); }

  // The string or symbol that a script sees.
  Value ToValue(Vm& vm) const;
  // For storing in a cell. Not for scripts: a large index looks negative.
  Value raw() const { return value_; }

  bool operator==(const PropertyKey&) const = default;

 private:
  Value value_ = Value::Empty();
};

// The index that `text` spells in canonical form, if it does.
std::optional<uint32_t> ParseArrayIndex(StringView text);

}  // namespace sandglass
