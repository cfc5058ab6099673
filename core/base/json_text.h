// Takes JSON apart and puts it together as text, for code that carries values without running them.
// No value is converted on the way, so key order, large integers and lone surrogates survive.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/result.h"

namespace sandglass {

// `text`, which must be UTF-8, as a JSON string with its quotes.
std::string QuoteJson(std::string_view text);
// The content of a JSON string, with U+FFFD for a lone surrogate. Nothing if `json` is no string.
std::optional<std::string> UnquoteJson(std::string_view json);

// `json` laid out as JSON.stringify would with this indent; 0 gives one line. Fails with `argument`
// and a position unless `json` is one well-formed value. Any depth is accepted.
Result<std::string> FormatJson(std::string_view json, int indent = 0);

// Each of these checks all of `json` as FormatJson does, and returns views into it.
Result<std::vector<std::string_view>> JsonElements(std::string_view json);

class JsonMembers {
 public:
  static Result<JsonMembers> Of(std::string_view json);

  // The JSON of the last member with this key.
  std::optional<std::string_view> Find(std::string_view key) const;
  // The content of that member, if it is a string.
  std::optional<std::string> FindString(std::string_view key) const;

  auto begin() const { return members_.begin(); }
  auto end() const { return members_.end(); }

 private:
  std::vector<std::pair<std::string, std::string_view>> members_;
};

// Builds a one-line object. Keys keep the order in which they are added.
class JsonObjectWriter {
 public:
  JsonObjectWriter& Json(std::string_view key, std::string_view json);
  JsonObjectWriter& String(std::string_view key, std::string_view text);
  JsonObjectWriter& Number(std::string_view key, uint64_t number);

  std::string Finish() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

// An array of values that are JSON already.
std::string JsonArray(const std::vector<std::string>& elements);

}  // namespace sandglass
