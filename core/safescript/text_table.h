#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/base/arena.h"

namespace sandglass::safescript {

// A name, key, label or string literal. Equal texts have equal ids, in every module of a program.
using TextId = uint32_t;

// No text, variable, function or the like.
inline constexpr uint32_t kNone = UINT32_MAX;

class TextTable {
 public:
  TextTable();
  ~TextTable();

  // `text` must outlive the table.
  TextId Intern(std::string_view text);
  TextId InternCopy(std::string_view text);

  std::string_view operator[](TextId id) const { return texts_[id]; }
  size_t size() const { return texts_.size(); }
  size_t ByteSize() const;

 private:
  struct Index;

  std::unique_ptr<Index> index_;
  std::vector<std::string_view> texts_;
  Arena copies_;
};

}  // namespace sandglass::safescript
