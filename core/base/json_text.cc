#include "core/base/json_text.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>

#include "core/base/source_text.h"

namespace sandglass {
namespace {

// The characters with a one-letter escape, and those letters.
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t/";
constexpr std::string_view kEscapeLetters = "\"\\bfnrt/";
// Deeper levels are indented no further, so that the output stays in proportion to the input.
constexpr size_t kMaxIndentedDepth = 100;

// The UTF-16 unit of the \uXXXX escape that starts `text`.
std::optional<uint16_t> UnicodeEscape(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  uint16_t unit = 0;
  const char* end = text.data() + 6;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

void AppendCodePoint(uint32_t code_point, std::string& out) {
  char bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, U_IS_SURROGATE(code_point) ? 0xFFFD : code_point);
  out.append(bytes, length);
}

bool IsSpace(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

// Yields the tokens of one JSON value, and checks the grammar as it goes.
class Scanner {
 public:
  explicit Scanner(std::string_view json) : json_(json) {}

  // The next token. It is empty after the last one, and at a fault.
  std::string_view Next() {
    while (position_ < json_.size() && IsSpace(json_[position_])) ++position_;
    const size_t start = position_;
    return Advance() ? json_.substr(start, position_ - start) : std::string_view();
  }

  // How many arrays and objects are open after the latest token.
  size_t depth() const { return closers_.size(); }

  // Once Next() has returned nothing: whether that was the end of a well-formed text.
  bool complete() const { return expected_ == Expected::kEnd && position_ == json_.size(); }

  Failure Fault() const {
    const SourceLocation at = Locate(json_, position_);
    const std::string what = position_ < json_.size() ? "unexpected character" : "unexpected end";
    return {.code = ErrorCode::kArgument,
            .message = "invalid JSON: " + what + " at line " + std::to_string(at.line) +
                       ", column " + std::to_string(at.column) + LikelyCause()};
  }

 private:
  enum class Expected { kValue, kKey, kColon, kComma, kEnd };

  // The slips of people who type JSON. None quotes the text, which may be secret.
  const char* LikelyCause() const {
    const std::string_view rest = json_.substr(position_);
    const size_t last = json_.substr(0, position_).find_last_not_of(" \t\r\n");
    if (rest.empty()) return last == json_.npos ? ": the text is empty" : "";
    const char previous = last == json_.npos ? ' ' : json_[last];
    if (previous == '\\') return ": write a backslash in a string twice";
    if (IsSpace(rest[0])) return ": write a line break or a tab in a string as \\n or \\t";
    if (previous == ',' && (rest[0] == ']' || rest[0] == '}'))
      return ": remove the comma before it";
    if (rest[0] == '/' || rest[0] == '#') return ": JSON has no comments";
    if (rest.starts_with("```")) return ": remove the code fence";
    if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return ": JSON has no such number";
    if (rest[0] == '\'' || expected_ == Expected::kKey) {
      return ": keys and strings take straight double quotes";
    }
    return "";
  }

  bool Advance() {
    const bool may_close = std::exchange(just_opened_, false) || expected_ == Expected::kComma;
    if (may_close && Take(std::string_view(&closers_.back(), 1))) {
      closers_.pop_back();
      return EndValue();
    }
    switch (expected_) {
      case Expected::kValue:
        if (Take("[")) return Open(']');
        if (Take("{")) return Open('}');
        return TakeScalar() && EndValue();
      case Expected::kKey:
        return TakeString() && Expect(Expected::kColon);
      case Expected::kColon:
        return Take(":") && Expect(Expected::kValue);
      case Expected::kComma:
        return Take(",") && ExpectEntry();
      case Expected::kEnd:
        break;
    }
    return false;
  }

  bool Expect(Expected next) {
    expected_ = next;
    return true;
  }
  bool ExpectEntry() { return Expect(closers_.back() == '}' ? Expected::kKey : Expected::kValue); }
  bool EndValue() { return Expect(closers_.empty() ? Expected::kEnd : Expected::kComma); }

  bool Open(char closer) {
    closers_.push_back(closer);
    just_opened_ = true;
    return ExpectEntry();
  }

  bool Take(std::string_view text) {
    if (!json_.substr(position_).starts_with(text)) return false;
    position_ += text.size();
    return true;
  }

  bool TakeScalar() {
    if (json_.substr(position_).starts_with('"')) return TakeString();
    return Take("true") || Take("false") || Take("null") || TakeNumber();
  }

  bool TakeDigits() {
    const size_t start = position_;
    while (position_ < json_.size() && json_[position_] >= '0' && json_[position_] <= '9') {
      ++position_;
    }
    return position_ > start;
  }

  bool TakeNumber() {
    Take("-");
    if (!Take("0") && !TakeDigits()) return false;
    if (Take(".") && !TakeDigits()) return false;
    if (!Take("e") && !Take("E")) return true;
    if (!Take("+")) Take("-");
    return TakeDigits();
  }

  bool TakeString() {
    if (!Take("\"")) return false;
    while (position_ < json_.size() && static_cast<unsigned char>(json_[position_]) >= 0x20) {
      const char byte = json_[position_++];
      if (byte == '"') return true;
      if (byte != '\\' || UnicodeEscape(json_.substr(position_ - 1))) continue;
      if (position_ == json_.size() || kEscapeLetters.find(json_[position_]) == json_.npos) break;
      ++position_;
    }
    return false;
  }

  std::string_view json_;
  size_t position_ = 0;
  Expected expected_ = Expected::kValue;
  bool just_opened_ = false;
  std::string closers_;
};

bool Opens(std::string_view token) {
  return token == "[" || token == "{";
}

bool Closes(std::string_view token) {
  return token == "]" || token == "}";
}

// The values directly inside an array, or the keys and values, in turn, directly inside an object.
Result<std::vector<std::string_view>> Children(std::string_view json, std::string_view opener) {
  Scanner scanner(json);
  std::vector<std::string_view> children;
  const std::string_view first = scanner.Next();
  const char* start = nullptr;
  for (std::string_view token = first; !token.empty();) {
    const bool starts_child = scanner.depth() == 1;
    token = scanner.Next();
    if (token.empty() || token == "," || token == ":") continue;
    if (starts_child) start = token.data();
    if (scanner.depth() == 1) children.emplace_back(start, token.data() + token.size());
  }
  if (!scanner.complete()) return scanner.Fault();
  if (first == opener) return children;
  return Failure{.code = ErrorCode::kArgument,
                 .message = opener == "[" ? "expected a JSON array" : "expected a JSON object"};
}

}  // namespace

std::string QuoteJson(std::string_view text) {
  constexpr char kHex[] = "0123456789abcdef";
  std::string json = "\"";
  json.reserve(text.size() + 2);
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) >= 0x20 && byte != '"' && byte != '\\') {
      json += byte;
    } else if (const size_t index = kEscaped.find(byte); index != kEscaped.npos) {
      json += {'\\', kEscapeLetters[index]};
    } else {
      json += {'\\', 'u', '0', '0', kHex[byte >> 4], kHex[byte & 0xF]};
    }
  }
  json += '"';
  return json;
}

std::optional<std::string> UnquoteJson(std::string_view json) {
  std::string_view rest = Scanner(json).Next();
  if (!rest.starts_with('"')) return std::nullopt;
  rest = rest.substr(1, rest.size() - 2);
  std::string text;
  for (size_t escape; (escape = rest.find('\\')) != rest.npos;) {
    text += rest.substr(0, escape);
    rest.remove_prefix(escape);
    const std::optional<uint16_t> unit = UnicodeEscape(rest);
    if (!unit) {
      text += kEscaped[kEscapeLetters.find(rest[1])];
      rest.remove_prefix(2);
      continue;
    }
    const uint16_t next = UnicodeEscape(rest.substr(6)).value_or(0);
    const bool paired = U16_IS_LEAD(*unit) && U16_IS_TRAIL(next);
    AppendCodePoint(paired ? U16_GET_SUPPLEMENTARY(*unit, next) : *unit, text);
    rest.remove_prefix(paired ? 12 : 6);
  }
  text += rest;
  return text;
}

Result<std::string> FormatJson(std::string_view json, int indent) {
  Scanner scanner(json);
  std::string out;
  std::string_view previous;
  for (std::string_view token; !(token = scanner.Next()).empty(); previous = token) {
    // An empty array or object stays on one line.
    if (indent > 0 && (previous == "," || Opens(previous) != Closes(token))) {
      const size_t depth = scanner.depth() - (Opens(token) ? 1 : 0);
      out += '\n';
      out.append(std::min(depth, kMaxIndentedDepth) * indent, ' ');
    }
    out += token;
    if (indent > 0 && token == ":") out += ' ';
  }
  if (!scanner.complete()) return scanner.Fault();
  return out;
}

Result<std::vector<std::string_view>> JsonElements(std::string_view json) {
  return Children(json, "[");
}

Result<JsonMembers> JsonMembers::Of(std::string_view json) {
  const Result<std::vector<std::string_view>> children = Children(json, "{");
  if (!children.ok()) return children.failure();
  JsonMembers object;
  for (size_t i = 0; i < children->size(); i += 2) {
    object.members_.emplace_back(*UnquoteJson((*children)[i]), (*children)[i + 1]);
  }
  return object;
}

std::optional<std::string_view> JsonMembers::Find(std::string_view key) const {
  for (auto member = members_.rbegin(); member != members_.rend(); ++member) {
    if (member->first == key) return member->second;
  }
  return std::nullopt;
}

std::optional<std::string> JsonMembers::FindString(std::string_view key) const {
  return UnquoteJson(Find(key).value_or(""));
}

JsonObjectWriter& JsonObjectWriter::Json(std::string_view key, std::string_view json) {
  if (!members_.empty()) members_ += ',';
  members_.append(QuoteJson(key)).append(":").append(json);
  return *this;
}

JsonObjectWriter& JsonObjectWriter::String(std::string_view key, std::string_view text) {
  return Json(key, QuoteJson(text));
}

JsonObjectWriter& JsonObjectWriter::Number(std::string_view key, uint64_t number) {
  return Json(key, std::to_string(number));
}

std::string JsonArray(const std::vector<std::string>& elements) {
  std::string json = "[";
  for (const std::string& element : elements) {
    if (json.size() > 1) json += ',';
    json += element;
  }
  json += ']';
  return json;
}

}  // namespace sandglass
