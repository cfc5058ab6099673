#include "core/safescript/lexer.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <climits>
#include <string>
#include <utility>

#include "core/base/utf8.h"
#include "core/safescript/limits.h"

namespace sandglass::safescript {
namespace {

constexpr std::pair<std::string_view, TokenKind> kReservedWords[] = {
    {"return", TokenKind::kReturn}, {"true", TokenKind::kTrue},     {"false", TokenKind::kFalse},
    {"if", TokenKind::kIf},         {"else", TokenKind::kElse},     {"import", TokenKind::kImport},
    {"from", TokenKind::kFrom},     {"as", TokenKind::kAs},         {"perms", TokenKind::kPerms},
    {"map", TokenKind::kMap},       {"filter", TokenKind::kFilter}, {"reduce", TokenKind::kReduce},
};

// What JavaScript has and Safescript lacks, and what to write instead.
constexpr std::pair<std::string_view, std::string_view> kAbsentSyntax[] = {
    {"&&", "write `a ? b : false`"},
    {"||", "write `a ? a : b`"},
    {"===", "write `==`"},
    {"!==", "write `!=`"},
    {"/*", "comments start with //"},
    {"'", "strings take double quotes"},
    {"`", "strings take double quotes, and are joined with + or stringConcat"},
};

enum CharacterClass : uint8_t { kDigit = 1, kWordStart = 2, kSpace = 4 };

constexpr std::array<uint8_t, 256> kCharacterClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (size_t c = '0'; c <= '9'; ++c) classes[c] = kDigit;
  for (size_t c = 'a'; c <= 'z'; ++c) classes[c] = classes[c - 'a' + 'A'] = kWordStart;
  classes['_'] = kWordStart;
  classes[' '] = classes['\t'] = classes['\r'] = classes['\n'] = kSpace;
  return classes;
}();

// For each first letter, a bit for the length of each reserved word.
constexpr std::array<uint8_t, 256> kReservedLengths = [] {
  std::array<uint8_t, 256> lengths{};
  for (const auto& entry : kReservedWords) lengths[entry.first[0]] |= 1 << entry.first.size();
  return lengths;
}();

bool IsIn(uint8_t classes, unsigned char c) {
  return (kCharacterClasses[c] & classes) != 0;
}

bool IsWordPart(char c) {
  return IsIn(kWordStart | kDigit, c);
}

TokenKind KindOfWord(std::string_view word) {
  const uint8_t lengths = kReservedLengths[static_cast<unsigned char>(word[0])];
  if (word.size() >= CHAR_BIT || (lengths >> word.size() & 1) == 0) return TokenKind::kName;
  for (const auto& [reserved, kind] : kReservedWords) {
    if (reserved[0] == word[0] && reserved == word) return kind;
  }
  return TokenKind::kName;
}

std::string Unescape(std::string_view written) {
  std::string text;
  for (size_t i = 0; i < written.size(); ++i) {
    char c = written[i];
    if (c == '\\') {
      c = written[++i];
      if (c == 'n') c = '\n';
      if (c == 't') c = '\t';
    }
    if (c == '\r') {
      if (written.substr(i).starts_with("\r\n")) ++i;
      c = '\n';
    }
    text += c;
  }
  return text;
}

[[noreturn]] void RefuseLongName(const SourceFile& file, uint32_t offset) {
  Refuse(file, offset, ErrorCode::kLimit,
         "This name is over " + std::to_string(kMaxNameBytes) + " bytes long: shorten it");
}

}  // namespace

Lexer::Lexer(const SourceFile& file, TextTable& texts)
    : file_(&file), texts_(&texts), source_(file.text) {
  const size_t valid = ValidUtf8Length(source_);
  if (valid == source_.size()) return;
  Refuse({file.name, std::string(source_.substr(0, valid))}, valid, ErrorCode::kSyntax,
         "The source is not valid UTF-8: save it in that encoding");
}

void Lexer::Next(Token& token) {
  Skip(kSpace);
  while (Peek() == '/' && Peek(1) == '/') {
    while (position_ < source_.size() && Peek() != '\n' && Peek() != '\r') ++position_;
    Skip(kSpace);
  }
  const uint32_t begin = position_;
  const char first = Peek();
  token.text = kNone;
  if (IsIn(kWordStart, first)) {
    Skip(kWordStart | kDigit);
    const std::string_view word(source_.data() + begin, position_ - begin);
    if (word.size() > kMaxNameBytes) RefuseLongName(*file_, begin);
    token.kind = KindOfWord(word);
    token.text = texts_->Intern(word);
  } else if (IsIn(kDigit, first)) {
    token.kind = TokenKind::kNumber;
    ScanNumber();
  } else if (first == '"') {
    token.kind = TokenKind::kString;
    token.text = ScanString();
  } else {
    token.kind = begin == source_.size() ? TokenKind::kEnd : ScanPunctuation();
  }
  token.begin = begin;
  token.end = position_;
}

// The NUL that follows a std::string's characters is in no class.
void Lexer::Skip(uint8_t classes) {
  const char* const text = source_.data();
  size_t position = position_;
  while (IsIn(classes, text[position])) ++position;
  position_ = position;
}

void Lexer::ScanNumber() {
  Skip(kDigit);
  if (Peek() != '.') return;
  ++position_;
  Skip(kDigit);
}

TextId Lexer::ScanString() {
  const uint32_t opening = position_++;
  bool verbatim = true;
  for (; Peek() != '"'; ++position_) {
    if (position_ >= source_.size()) {
      Refuse(*file_, opening, ErrorCode::kSyntax, "This string is never closed: add a `\"`");
    }
    if (Peek() == '\\' || Peek() == '\r') verbatim = false;
    if (Peek() == '\\') ++position_;
  }
  const std::string_view written = source_.substr(opening + 1, position_ - opening - 1);
  ++position_;
  return verbatim ? texts_->Intern(written) : texts_->InternCopy(Unescape(written));
}

TokenKind Lexer::ScanPunctuation() {
  const uint32_t begin = position_++;
  const auto followed_by = [this](char next) {
    const bool found = Peek() == next;
    if (found) ++position_;
    return found;
  };
  const auto comparison = [&](TokenKind with_equals, TokenKind alone) {
    if (!followed_by('=')) return alone;
    if (Peek() == '=') RefuseCharacter(begin);
    return with_equals;
  };
  // clang-format off
  switch (source_[begin]) {
    case '(': return TokenKind::kLeftParen;
    case ')': return TokenKind::kRightParen;
    case '{': return TokenKind::kLeftBrace;
    case '}': return TokenKind::kRightBrace;
    case '[': return TokenKind::kLeftBracket;
    case ']': return TokenKind::kRightBracket;
    case ',': return TokenKind::kComma;
    case ':': return TokenKind::kColon;
    case ';': return TokenKind::kSemicolon;
    case '.': return TokenKind::kDot;
    case '?': return TokenKind::kQuestion;
    case '+': return TokenKind::kPlus;
    case '-': return TokenKind::kMinus;
    case '*': return TokenKind::kStar;
    case '%': return TokenKind::kPercent;
    case '!': return comparison(TokenKind::kNotEqual, TokenKind::kBang);
    case '<': return comparison(TokenKind::kLessOrEqual, TokenKind::kLess);
    case '>': return comparison(TokenKind::kGreaterOrEqual, TokenKind::kGreater);
    // clang-format on
    case '=':
      if (followed_by('>')) return TokenKind::kArrow;
      return comparison(TokenKind::kEqual, TokenKind::kAssign);
    case '/':
      if (Peek() != '*') return TokenKind::kSlash;
  }
  RefuseCharacter(begin);
}

void Lexer::RefuseCharacter(uint32_t offset) const {
  const std::string_view rest = source_.substr(offset);
  for (const auto& [text, advice] : kAbsentSyntax) {
    if (!rest.starts_with(text)) continue;
    Refuse(*file_, offset, ErrorCode::kSyntax,
           "Safescript has no " + std::string(text) + ": " + std::string(advice));
  }
  size_t length = 1;
  while (length < rest.size() && (rest[length] & 0xC0) == 0x80) ++length;
  std::string message = "Unexpected character " + Quoted(rest.substr(0, length));
  if (length > 1) {
    message += ": outside strings and comments, only ASCII is allowed";
  } else if (rest[0] < ' ') {
    message = "Unexpected control character, number " + std::to_string(int{rest[0]});
  }
  Refuse(*file_, offset, ErrorCode::kSyntax, std::move(message));
}

bool IsWord(std::string_view text) {
  return !text.empty() && IsIn(kWordStart, text[0]) &&
         std::all_of(text.begin(), text.end(), IsWordPart);
}

bool IsReservedWord(std::string_view text) {
  return !text.empty() && KindOfWord(text) != TokenKind::kName;
}

std::string StringLiteral(std::string_view text) {
  const std::string escaped = absl::StrReplaceAll(
      std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\t", "\\t"}});
  return '"' + escaped + '"';
}

}  // namespace sandglass::safescript
