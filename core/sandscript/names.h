// Identifiers and string literals, each distinct text stored once for a compilation.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/arena.h"
#include "core/sandscript/token.h"

namespace sandglass {
class String;
}

namespace sandglass::sandscript {

struct Variable;

// Equal texts have the same address. Later stages keep what they know of a name in it, which saves
// them a table each.
struct Name {
  std::string_view text;  // UTF-8, in which a lone surrogate takes three bytes.
  uint32_t hash = 0;
  Token token = Token::kIdentifier;  // Or the keyword that it spells.
  Word word = Word::kOther;
  uint8_t global_uses = 0;       // A bit for each GlobalUse::Kind recorded with this path.
  Variable* variable = nullptr;  // Its innermost declaration, during scope analysis.
  String* constant = nullptr;    // Its copy in the module, once code refers to it.
};

class NameTable {
 public:
  explicit NameTable(Arena& arena);

  // `text` must live as long as the arena.
  Name* Intern(std::string_view text);
  Name* InternCopy(std::string_view text);
  // A name with no text, distinct from all others, for a variable that the compiler adds.
  Name* NewHiddenName() { return arena_.New<Name>(); }

 private:
  Name*& SlotFor(std::string_view text, uint32_t hash);
  void Resize(size_t slot_count);

  Arena& arena_;
  std::span<Name*> slots_;  // Open addressing; the size is a power of two.
  size_t count_ = 0;
};

}  // namespace sandglass::sandscript
