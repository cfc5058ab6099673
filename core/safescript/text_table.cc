#include "core/safescript/text_table.h"

#include <absl/container/flat_hash_map.h>

#include <cstring>

namespace sandglass::safescript {
namespace {

constexpr size_t kUsualShortTexts = 100;
constexpr size_t kUsualLongTexts = 50;
constexpr size_t kMaxShortBytes = 7;

// The bytes and the length of a short text, as one number that no other text has.
uint64_t Pack(std::string_view text) {
  const size_t size = text.size();
  const auto four_at = [&](size_t offset) {
    uint32_t bytes = 0;
    std::memcpy(&bytes, text.data() + offset, sizeof(bytes));
    return uint64_t{bytes};
  };
  const auto one_at = [&](size_t offset) { return uint64_t{static_cast<uint8_t>(text[offset])}; };
  if (size == 0) return 0;
  if (size < 4) return size | one_at(size - 1) << 8 | one_at(size / 2) << 16 | one_at(0) << 24;
  return size | one_at(size - 1) << 8 | one_at(size - 2) << 16 | one_at(size - 3) << 24 |
         four_at(0) << 32;
}

absl::string_view LongKey(std::string_view text) {
  return {text.data(), text.size()};
}

}  // namespace

// Abseil seeds its hash for each process, so a source cannot choose names that collide.
struct TextTable::Index {
  // Most names are short, and a number is quicker than a string to hash and to compare.
  absl::flat_hash_map<uint64_t, TextId> short_ids;
  absl::flat_hash_map<absl::string_view, TextId> long_ids;
};

TextTable::TextTable() : index_(std::make_unique<Index>()) {
  index_->short_ids.reserve(kUsualShortTexts);
  index_->long_ids.reserve(kUsualLongTexts);
  texts_.reserve(kUsualShortTexts + kUsualLongTexts);
}

TextTable::~TextTable() = default;

TextId TextTable::Intern(std::string_view text) {
  const auto next = static_cast<TextId>(texts_.size());
  const TextId id = text.size() <= kMaxShortBytes
                        ? index_->short_ids.try_emplace(Pack(text), next).first->second
                        : index_->long_ids.try_emplace(LongKey(text), next).first->second;
  if (id == next) texts_.emplace_back(text.data(), text.size());
  return id;
}

TextId TextTable::InternCopy(std::string_view text) {
  const bool known = text.size() <= kMaxShortBytes ? index_->short_ids.contains(Pack(text))
                                                   : index_->long_ids.contains(LongKey(text));
  if (known) return Intern(text);
  const std::span<char> copy = copies_.Copy(std::span<const char>(text));
  return Intern({copy.data(), copy.size()});
}

size_t TextTable::ByteSize() const {
  return copies_.size_bytes() + texts_.capacity() * sizeof(std::string_view) +
         index_->short_ids.capacity() * sizeof(std::pair<uint64_t, TextId>) +
         index_->long_ids.capacity() * sizeof(std::pair<absl::string_view, TextId>);
}

}  // namespace sandglass::safescript
