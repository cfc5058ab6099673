#include "core/vm/atoms.h"

#include <algorithm>

#include "core/vm/long_strings.h"
#include "core/vm/open_addressing.h"
#include "core/vm/string_internals.h"

namespace sandglass {

String* AtomTable::Find(StringView text, uint32_t hash) const {
  return FindInSlots(slots_, hash, [&](const String* atom) {
    return Atoms::HashOf(atom) == hash && atom->FlatView() == text;
  });
}

void AtomTable::Insert(String* atom) {
  PlaceInSlots(slots_, atom, Atoms::HashOf(atom));
  ++count_;
}

void AtomTable::MoveTo(std::span<String*> slots) {
  std::fill(slots.begin(), slots.end(), nullptr);
  PlaceAllInSlots(slots, slots_, &Atoms::HashOf);
  slots_ = slots;
}

void AtomTable::RemoveUnmarked(Vm& vm) {
  count_ -= RemoveUnmarkedFromSlots(vm, slots_, &Atoms::HashOf);
}

String* Atoms::Find(StringView text, uint32_t hash) const {
  if (program_ != nullptr) {
    if (String* atom = program_->Find(text, hash)) return atom;
  }
  if (String* atom = own_.Find(text, hash)) return atom;
  return vm_.realm().atoms.Find(text, hash);
}

String* Atoms::Intern(StringView text) {
  const uint32_t hash = HashInPieces(vm_, text);
  String* atom = Find(text, hash);
  return atom != nullptr ? atom : Add(text, hash);
}

String* Atoms::Intern(String* string) {
  if (string->is_atom()) return string;
  if (string->Has(String::kForwarded)) {
    return static_cast<String*>(StringInternals::OwnerOfUnits(string));
  }
  const uint32_t hash = string->Hash(vm_);
  const StringView text = string->View(vm_);
  const bool is_long = text.length() >= kLongAtomLength;
  if (is_long) vm_.ChargeBytes(text.length());
  String* atom = Find(text, hash);
  if (atom == nullptr && string->kind == CellKind::kFlatString && !is_long && !text.wide()) {
    MakeRoom();
    string->flags |= String::kAtom;
    string->spare_ = 0;
    own_.Insert(string);
    return string;
  }
  if (atom == nullptr) atom = Add(text, hash);
  if (atom->wide() == string->wide() && !string->immortal()) {
    string->flags |= String::kForwarded;
    string->data_ = atom->data_;
    string->spare_ = 0;
    if (string->kind == CellKind::kSliceString) static_cast<SliceString*>(string)->owner = atom;
  }
  return atom;
}

String* Atoms::Add(StringView text, uint32_t hash) {
  MakeRoom();
  String* atom = StringInternals::AllocateFlat(vm_, text.length(), !FitsLatin1InPieces(vm_, text));
  InPieces(vm_, text.length(), kUnitsPerPiece, [&](size_t begin, size_t end) {
    if (atom->wide()) {
      text.Slice(begin, end).CopyTo(atom->mutable_units<char16_t>() + begin);
    } else {
      text.Slice(begin, end).CopyTo(atom->mutable_units<uint8_t>() + begin);
    }
  });
  atom->flags |= String::kAtom;
  atom->hash_ = hash;
  own_.Insert(atom);
  return atom;
}

void Atoms::MakeRoom() {
  if (!own_.IsFull()) return;
  const size_t capacity = std::max<size_t>(16, 2 * own_.slots().size());
  Bytes* storage = Bytes::New(vm_, capacity * sizeof(String*));
  FillInPieces<String*>(vm_, storage->data<String*>(), capacity, nullptr);
  AtomTable grown({storage->data<String*>(), capacity});
  const std::span<String* const> atoms = own_.slots();
  InPieces(vm_, atoms.size(), kHashedEntriesPerPiece, [&](size_t begin, size_t end) {
    for (String* atom : atoms.subspan(begin, end - begin)) {
      if (atom != nullptr) grown.Insert(atom);
    }
  });
  own_ = grown;
  storage_ = storage;
}

// The first module's table is searched in place; the chunks of a session add to ours.
void Atoms::AddModule(const AtomTable& atoms) {
  if (program_ == nullptr) {
    program_ = &atoms;
    return;
  }
  for (String* atom : atoms.slots()) {
    if (atom == nullptr) continue;
    MakeRoom();
    own_.Insert(atom);
  }
}

}  // namespace sandglass
