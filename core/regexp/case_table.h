#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/regexp/regexp.h"

namespace sandglass::regexp {

// Which characters the flag i treats as equal: with the flag u, those with the same simple case
// folding; without it, those with the same upper case.
class CaseTable {
 public:
  // Characters that are equal form a ring.
  struct Entry {
    char32_t character;
    uint32_t next;
  };

  // Any thread. Each of the two tables is built on first use, and never changes.
  static const CaseTable& For(Flags flags);

  // Sorted by character.
  std::span<const Entry> entries() const { return entries_; }
  // Null if `character` equals only itself.
  const Entry* Find(char32_t character) const;

  // Whether `test` holds for one of the other characters in the ring of `entry`, which may be null.
  template <typename Test>
  bool AnyVariant(const Entry* entry, Test test) const {
    if (entry == nullptr) return false;
    for (const Entry* other = &entries_[entry->next]; other != entry;
         other = &entries_[other->next]) {
      if (test(other->character)) return true;
    }
    return false;
  }

  bool Equal(char32_t a, char32_t b) const {
    return a == b || AnyVariant(Find(a), [b](char32_t variant) { return variant == b; });
  }

 private:
  CaseTable(char32_t (*canonicalize)(char32_t), char32_t last);

  std::vector<Entry> entries_;
};

}  // namespace sandglass::regexp
