#include "core/regexp/case_table.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <utility>

namespace sandglass::regexp {
namespace {

constexpr char32_t kLastInCasedPlanes = 0x1FFFF;

char32_t SimpleFolding(char32_t character) {
  return u_foldCase(static_cast<UChar32>(character), U_FOLD_CASE_DEFAULT);
}

// A character keeps its case if the upper case is longer, or would turn it into ASCII.
char32_t SingleUpperCase(char32_t character) {
  if (static_cast<char32_t>(u_toupper(static_cast<UChar32>(character))) == character) {
    return character;
  }
  const auto unit = static_cast<char16_t>(character);
  char16_t upper[4];
  UErrorCode status = U_ZERO_ERROR;
  if (u_strToUpper(upper, std::size(upper), &unit, 1, "", &status) != 1) return character;
  return character >= 0x80 && upper[0] < 0x80 ? character : upper[0];
}

}  // namespace

const CaseTable& CaseTable::For(Flags flags) {
  if (flags & kUnicode) {
    static const CaseTable kFolded(&SimpleFolding, kLastInCasedPlanes);
    return kFolded;
  }
  static const CaseTable kUpperCased(&SingleUpperCase, 0xFFFF);
  return kUpperCased;
}

CaseTable::CaseTable(char32_t (*canonicalize)(char32_t), char32_t last) {
  std::vector<std::pair<char32_t, char32_t>> mappings;
  std::vector<char32_t> characters;
  for (char32_t character = 0; character <= last; ++character) {
    const char32_t canonical = canonicalize(character);
    if (canonical == character) continue;
    mappings.emplace_back(character, canonical);
    characters.insert(characters.end(), {character, canonical});
  }
  std::ranges::sort(characters);
  characters.erase(std::unique(characters.begin(), characters.end()), characters.end());
  for (const char32_t character : characters) {
    entries_.push_back({character, static_cast<uint32_t>(entries_.size())});
  }
  // Swapping the successors of two entries joins their rings.
  const auto next = [&](char32_t c) -> uint32_t& {
    return entries_[Find(c) - entries_.data()].next;
  };
  for (const auto& [character, canonical] : mappings) std::swap(next(character), next(canonical));
}

const CaseTable::Entry* CaseTable::Find(char32_t character) const {
  const auto found = std::ranges::lower_bound(entries_, character, {}, &Entry::character);
  return found != entries_.end() && found->character == character ? &*found : nullptr;
}

}  // namespace sandglass::regexp
