#pragma once

#include <cstdint>
#include <span>

#include "core/vm/string.h"

namespace sandglass {

// An open-addressed set of atoms, over memory that its owner provides.
class AtomTable {
 public:
  AtomTable() = default;
  // All the slots are null, and their number is a power of two.
  explicit AtomTable(std::span<String*> slots) : slots_(slots) {}

  String* Find(StringView text, uint32_t hash) const;
  bool IsFull() const { return 2 * (count_ + 1) > slots_.size(); }
  // Requires that the table is not full, and lacks the atom.
  void Insert(String* atom);
  // Moves every atom to `slots`, whose size is a power of two.
  void MoveTo(std::span<String*> slots);
  void RemoveUnmarked(Vm& vm);

  std::span<String* const> slots() const { return slots_; }

 private:
  std::span<String*> slots_;
  size_t count_ = 0;
};

// One execution's atoms: those of the realm and of its program, which it shares, and its own,
// which last while something refers to them. Making one costs no fuel, since whether it already
// exists depends on the collector.
class Atoms {
 public:
  // Hashing and comparing shorter strings is free, and only they may become atoms in place. So
  // which of two equal strings became the atom never shows in the fuel.
  static constexpr uint32_t kLongAtomLength = 128;

  explicit Atoms(Vm& vm) : vm_(vm) {}

  // The text must not be an array index.
  String* Intern(StringView text);
  String* Intern(String* string);
  // Null if there is none.
  String* Find(StringView text, uint32_t hash) const;

  void AddModule(const AtomTable& atoms);
  const AtomTable& own() const { return own_; }
  Bytes* storage() const { return storage_; }
  void RemoveUnmarked() { own_.RemoveUnmarked(vm_); }

  static uint32_t HashOf(const String* atom) { return atom->hash_; }

 private:
  void MakeRoom();
  String* Add(StringView text, uint32_t hash);

  Vm& vm_;
  const AtomTable* program_ = nullptr;
  AtomTable own_;
  Bytes* storage_ = nullptr;
};

}  // namespace sandglass
