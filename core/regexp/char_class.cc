#include "core/regexp/char_class.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include "core/regexp/case_table.h"

namespace sandglass::regexp {
namespace {

constexpr uint32_t kStepsPerSet = 200;
constexpr uint32_t kStepsPerRangeSorted = 30;
constexpr uint32_t kStepsPerPropertyTest = 5;
constexpr uint32_t kStepsToFindVariants = 15;
constexpr uint32_t kMaxVariants = 4;

constexpr CharRange kDigits[] = {{'0', '9'}};
constexpr CharRange kWhiteSpace[] = {
    {'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
// The last two, the long s and the Kelvin sign, fold to ASCII letters.
constexpr CharRange kWord[] = {{'0', '9'}, {'A', 'Z'},     {'_', '_'},
                               {'a', 'z'}, {0x17F, 0x17F}, {0x212A, 0x212A}};

void SortAndMerge(std::vector<CharRange>& ranges) {
  std::ranges::sort(ranges, {}, &CharRange::first);
  size_t kept = 0;
  for (const CharRange& range : ranges) {
    if (kept > 0 && range.first <= ranges[kept - 1].last + 1) {
      ranges[kept - 1].last = std::max(ranges[kept - 1].last, range.last);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

template <typename T>
void AppendWords(const std::vector<T>& items, std::vector<uint32_t>& code) {
  if (items.empty()) return;
  const size_t offset = code.size();
  code.resize(offset + items.size() * (sizeof(T) / sizeof(uint32_t)));
  std::memcpy(&code[offset], items.data(), items.size() * sizeof(T));
}

}  // namespace

std::span<const CharRange> WordCharacters(Flags flags) {
  const bool folds = (flags & kIgnoreCase) && (flags & kUnicode);
  return std::span(kWord).first(std::size(kWord) - (folds ? 0 : 2));
}

void CharClass::AddEscape(char16_t letter, Flags flags) {
  const char16_t lower = letter | 0x20;
  std::span<const CharRange> listed = WordCharacters(flags);
  if (lower == 'd') listed = kDigits;
  if (lower == 's') listed = kWhiteSpace;
  if (letter == lower) {
    ranges.insert(ranges.end(), listed.begin(), listed.end());
    return;
  }
  char32_t next = 0;
  for (const CharRange& range : listed) {
    ranges.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  ranges.push_back({next, kMaxCodePoint});
}

uint32_t CharSet::Append(CharClass source, Flags flags, std::vector<uint32_t>& code,
                         StepCounter& steps) {
  steps.Spend(kStepsPerSet + kStepsPerRangeSorted * source.ranges.size());
  SortAndMerge(source.ranges);
  const auto offset = static_cast<uint32_t>(code.size());
  code.resize(offset + sizeof(CharSet) / sizeof(uint32_t));
  AppendWords(source.ranges, code);
  AppendWords(source.properties, code);

  CharSet& set = *new (&code[offset]) CharSet();
  set.range_count_ = source.ranges.size();
  set.property_count_ = source.properties.size();
  set.flags_ = flags;
  set.negated_ = source.negated;
  const uint32_t to_list =
      1 + std::bit_width(set.range_count_) + kStepsPerPropertyTest * set.property_count_;
  set.wide_steps_ = flags & kIgnoreCase ? kStepsToFindVariants + kMaxVariants * to_list : to_list;
  for (const UnicodeProperty& property : source.properties) {
    steps.Spend(uint64_t{kStepsPerPropertyTest} * kLatin1Size);
    for (char32_t c = 0; c < kLatin1Size; ++c) set.latin1_[c] |= property.Contains(c);
  }
  if (flags & kIgnoreCase) steps.Spend(kStepsPerSet);
  set.Tabulate();
  return offset;
}

// Completes latin1_, which so far holds the properties.
void CharSet::Tabulate() {
  may_contain_wide_ = negated_ || property_count_ > 0;
  for (const CharRange& range : ranges()) {
    may_contain_wide_ |= range.last >= kLatin1Size;
    if (range.first >= kLatin1Size) break;
    std::fill(latin1_ + range.first, latin1_ + std::min<char32_t>(range.last + 1, kLatin1Size),
              true);
  }
  if (flags_ & kIgnoreCase) {
    const CaseTable& table = CaseTable::For(flags_);
    for (const CaseTable::Entry& entry : table.entries()) {
      if (entry.character >= kLatin1Size) break;
      bool& member = latin1_[entry.character];
      member = member || table.AnyVariant(&entry, [&](char32_t variant) {
        return variant < kLatin1Size ? latin1_[variant] : Lists(variant);
      });
      may_contain_wide_ |=
          member && table.AnyVariant(&entry, [](char32_t c) { return c >= kLatin1Size; });
    }
  }
  if (negated_) {
    for (bool& member : latin1_) member = !member;
  }
}

std::span<const CharRange> CharSet::ranges() const {
  return {reinterpret_cast<const CharRange*>(this + 1), range_count_};
}

std::span<const UnicodeProperty> CharSet::properties() const {
  return {reinterpret_cast<const UnicodeProperty*>(ranges().data() + range_count_),
          property_count_};
}

bool CharSet::Lists(char32_t character) const {
  const std::span<const CharRange> sorted = ranges();
  const auto range = std::ranges::lower_bound(sorted, character, {}, &CharRange::last);
  if (range != sorted.end() && range->first <= character) return true;
  return std::ranges::any_of(properties(), [&](const auto& p) { return p.Contains(character); });
}

bool CharSet::ContainsWide(char32_t character) const {
  bool listed = Lists(character);
  if (!listed && (flags_ & kIgnoreCase)) {
    const CaseTable& table = CaseTable::For(flags_);
    listed = table.AnyVariant(table.Find(character), [&](char32_t c) { return Lists(c); });
  }
  return listed != negated_;
}

}  // namespace sandglass::regexp
