#include "core/safescript/text_table.h"

#include <absl/container/flat_hash_map.h>

namespace sandglass::safescript {
namespace {

constexpr size_t kUsualTextCount = 200;

}  // namespace

// Abseil seeds its hash for each process, so a source cannot choose names that collide.
struct TextTable::Index {
  absl::flat_hash_map<absl::string_view, TextId> ids;
};

TextTable::TextTable() : index_(std::make_unique<Index>()) {
  index_->ids.reserve(kUsualTextCount);
  texts_.reserve(kUsualTextCount);
}

TextTable::~TextTable() = default;

TextId TextTable::Intern(std::string_view text) {
  const auto [entry, added] =
      index_->ids.try_emplace(absl::string_view(text.data(), text.size()), texts_.size());
  if (added) texts_.push_back(text);
  return entry->second;
}

TextId TextTable::InternCopy(std::string_view text) {
  const auto entry = index_->ids.find(absl::string_view(text.data(), text.size()));
  if (entry != index_->ids.end()) return entry->second;
  const std::span<char> copy = copies_.Copy(std::span<const char>(text));
  return Intern({copy.data(), copy.size()});
}

size_t TextTable::ByteSize() const {
  return copies_.size_bytes() + texts_.capacity() * sizeof(std::string_view) +
         index_->ids.capacity() * sizeof(std::pair<absl::string_view, TextId>);
}

}  // namespace sandglass::safescript
