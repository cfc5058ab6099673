#include "core/session/secrets.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/base/json_text.h"
#include "core/base/source_text.h"

namespace sandglass {
namespace {

// One past the closing quote of the string that starts `json`.
size_t StringLength(std::string_view json) {
  size_t end = 1;
  while (json[end] != '"') end += json[end] == '\\' ? 2 : 1;
  return end + 1;
}

}  // namespace

Secrets::Secrets(std::span<const std::shared_ptr<const Policy>> policies,
                 std::string_view args_json) {
  std::set<std::string_view> parameters;
  for (const auto& policy : policies) {
    for (const Secret& secret : policy->secrets) parameters.insert(secret.parameter);
  }
  if (parameters.empty()) return;
  const Result<JsonMembers> arguments = JsonMembers::Of(WithoutByteOrderMark(args_json));
  if (!arguments.ok()) return;  // Then nothing has that name.
  for (const auto& [name, json] : *arguments) {
    if (parameters.contains(name)) AddScalarsOf(json);
  }
  std::erase(spellings_, "");
  std::sort(spellings_.begin(), spellings_.end());
  spellings_.erase(std::unique(spellings_.begin(), spellings_.end()), spellings_.end());
}

// Takes the strings and numbers of well-formed JSON, at any depth, but not its keys.
void Secrets::AddScalarsOf(std::string_view json) {
  for (size_t start; (start = json.find_first_of("\"-0123456789")) != std::string_view::npos;) {
    json.remove_prefix(start);
    const bool is_string = json.front() == '"';
    const std::string_view token =
        json.substr(0, is_string ? StringLength(json) : json.find_first_of(",]} \t\r\n"));
    json.remove_prefix(token.size());
    const size_t next = json.find_first_not_of(" \t\r\n");
    if (next != std::string_view::npos && json[next] == ':') continue;
    const std::string text = UnquoteJson(token).value_or(std::string(token));
    const std::string quoted = QuoteJson(text);
    spellings_.push_back(quoted.substr(1, quoted.size() - 2));
    spellings_.push_back(text);
  }
}

std::string Secrets::Redact(std::string_view text) const {
  // Marking first keeps one secret from hiding part of another that overlaps it.
  std::vector<bool> hidden(text.size());
  for (const std::string& spelling : spellings_) {
    for (size_t from = 0; from < text.size();) {
      const void* found =
          memmem(text.data() + from, text.size() - from, spelling.data(), spelling.size());
      if (!found) break;
      from = static_cast<const char*>(found) - text.data();
      std::fill_n(hidden.begin() + static_cast<ptrdiff_t>(from), spelling.size(), true);
      from += spelling.size();
    }
  }
  std::string redacted;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!hidden[i]) {
      redacted += text[i];
    } else if (i == 0 || !hidden[i - 1]) {
      redacted += kRedacted;
    }
  }
  return redacted;
}

}  // namespace sandglass
