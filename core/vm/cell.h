// The header of everything in the collected heap, and the plain cells that others are built from.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/vm/value.h"

namespace sandglass {

class Vm;

enum class CellKind : uint8_t {
  kFree,
  kBytes,
  kBigInt,
  kFlatString,
  kSliceString,
  kRopeString,
  kSymbol,
  kValueArray,
  kBox,
  kAccessor,
  kShape,
  kPropertyTable,
  kFunctionCaches,
  kCoroutine,
  kReaction,
  // Objects from here on.
  kObject,
  kArray,
  kTypedArray,
  // Callable objects from here on.
  kClosure,         // A script function that is entered by copying its arguments.
  kSpecialClosure,  // A coroutine, or a function with a rest parameter or `arguments`.
  kClassConstructor,
  kNativeFunction,
};

// Cells never move and have no destructors. One stays alive while the native stack points at or
// into it, or while a live cell refers to it. Nothing else keeps it: so a Value or a cell pointer
// must never be stored in a std:: container, nor anywhere else in malloc's memory.
struct Cell {
  static constexpr uint8_t kMarked = 1;
  // Belongs to the realm or to a module: shared between threads, and never written to.
  static constexpr uint8_t kImmortal = 2;
  // The other bits of `flags` belong to each kind.

  bool Has(uint8_t flag) const { return (flags & flag) != 0; }
  bool immortal() const { return Has(kImmortal); }

  CellKind kind;
  uint8_t flags;
  uint16_t cell_size;  // In bytes; 0 for a large cell, which has an allocation of its own.
  uint32_t extent;     // A length or a capacity, as each kind sees fit.
};

// Bytes that the collector does not look into.
struct Bytes : Cell {
  // The contents are not initialized: they may hold another execution's data.
  static Bytes* New(Vm& vm, size_t size);

  size_t size() const { return extent; }
  template <typename T = uint8_t>
  T* data() {
    return reinterpret_cast<T*>(this + 1);
  }
};

// A fixed number of values.
struct ValueArray : Cell {
  // Starts with `prefix`, and is Empty after it.
  static ValueArray* New(Vm& vm, size_t size, std::span<const Value> prefix = {});
  static ValueArray* FromData(const Value* data) {
    return reinterpret_cast<ValueArray*>(const_cast<Value*>(data)) - 1;
  }

  size_t size() const { return extent; }
  Value* data() { return reinterpret_cast<Value*>(this + 1); }
  std::span<Value> values() { return {data(), size()}; }
};

// A variable that closures share.
struct Box : Cell {
  Value value;
};

// What the slot of an accessor property holds. Each is a function or undefined.
struct Accessor : Cell {
  Value getter;
  Value setter;
};

}  // namespace sandglass
