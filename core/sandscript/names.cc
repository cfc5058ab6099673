#include "core/sandscript/names.h"

#include <absl/hash/hash.h>
#include <absl/strings/string_view.h>

#include <algorithm>
#include <array>
#include <utility>

namespace sandglass::sandscript {
namespace {

constexpr size_t kFirstSlotCount = 256;

struct KnownWord {
  std::string_view text;
  Token token = Token::kIdentifier;
  Word word = Word::kOther;
};

constexpr KnownWord kKnownWords[] = {{},
#define V(name, text, precedence) {text, Token::k##name, Word::kOther},
                                     SANDSCRIPT_KEYWORDS(V)
#undef V
#define V(name, text) {text, Token::kIdentifier, Word::k##name},
                                         SANDSCRIPT_WORDS(V)
#undef V
};

constexpr size_t kKnownSlotCount = 512;

constexpr size_t FirstKnownSlot(std::string_view text) {
  const auto byte = [](char c) { return static_cast<size_t>(static_cast<unsigned char>(c)); };
  return (byte(text.front()) * 37 + byte(text.back()) * 11 + text.size() * 101) % kKnownSlotCount;
}

// A hash table of indexes into kKnownWords, so that no compilation has to intern them first.
constexpr auto kKnownSlots = [] {
  std::array<uint8_t, kKnownSlotCount> slots{};
  for (size_t index = 1; index < std::size(kKnownWords); ++index) {
    size_t slot = FirstKnownSlot(kKnownWords[index].text);
    while (slots[slot] != 0) slot = (slot + 1) % kKnownSlotCount;
    slots[slot] = static_cast<uint8_t>(index);
  }
  return slots;
}();

const KnownWord& Classify(std::string_view text) {
  if (text.empty()) return kKnownWords[0];
  size_t slot = FirstKnownSlot(text);
  while (kKnownSlots[slot] != 0 && kKnownWords[kKnownSlots[slot]].text != text) {
    slot = (slot + 1) % kKnownSlotCount;
  }
  return kKnownWords[kKnownSlots[slot]];
}

}  // namespace

NameTable::NameTable(Arena& arena) : arena_(arena) {
  Resize(kFirstSlotCount);
}

Name* NameTable::Intern(std::string_view text) {
  // Abseil seeds its hash for each process, so a source cannot be written to collide. It would
  // hand a std::string_view on to the unseeded std::hash.
  const auto hash =
      static_cast<uint32_t>(absl::HashOf(absl::string_view(text.data(), text.size())));
  Name*& slot = SlotFor(text, hash);
  if (slot != nullptr) return slot;

  const KnownWord& known = Classify(text);
  Name* name = slot = arena_.New<Name>();
  *name = {.text = text, .hash = hash, .token = known.token, .word = known.word};
  if (++count_ > slots_.size() / 2) Resize(slots_.size() * 4);
  return name;
}

Name* NameTable::InternCopy(std::string_view text) {
  const std::span<char> copy = arena_.NewArray<char>(text.size());
  std::copy(text.begin(), text.end(), copy.begin());
  return Intern({copy.data(), copy.size()});
}

inline Name*& NameTable::SlotFor(std::string_view text, uint32_t hash) {
  for (size_t index = hash;; ++index) {
    Name*& slot = slots_[index & (slots_.size() - 1)];
    if (slot == nullptr || (slot->hash == hash && slot->text == text)) return slot;
  }
}

void NameTable::Resize(size_t slot_count) {
  const std::span<Name*> old_slots = std::exchange(slots_, arena_.NewArray<Name*>(slot_count));
  for (Name* name : old_slots) {
    if (name != nullptr) SlotFor(name->text, name->hash) = name;
  }
}

}  // namespace sandglass::sandscript
