#pragma once

#include <cstdint>
#include <string_view>

#include "core/safescript/compile_error.h"
#include "core/safescript/text_table.h"

namespace sandglass::safescript {

enum class TokenKind : uint8_t {
  kEnd,
  kNumber,
  kString,
  // Punctuation.
  kLeftParen,
  kRightParen,
  kLeftBrace,
  kRightBrace,
  kLeftBracket,
  kRightBracket,
  kComma,
  kColon,
  kSemicolon,
  kDot,
  kQuestion,
  kAssign,
  kArrow,
  kBang,
  kPlus,
  kMinus,
  kStar,
  kSlash,
  kPercent,
  kEqual,
  kNotEqual,
  kLess,
  kGreater,
  kLessOrEqual,
  kGreaterOrEqual,
  // Words, from here on. Any of them may name a field.
  kName,
  kReturn,
  kTrue,
  kFalse,
  kIf,
  kElse,
  kImport,
  kFrom,
  kAs,
  kPerms,
  kMap,
  kFilter,
  kReduce,
};

struct Token {
  bool is_word() const { return kind >= TokenKind::kName; }

  TokenKind kind = TokenKind::kEnd;
  uint32_t begin = 0;
  uint32_t end = 0;
  TextId text = kNone;  // A word, or the value of a string.
};

// A copy is a bookmark, for looking ahead.
class Lexer {
 public:
  // Refuses a source that is not UTF-8.
  Lexer(const SourceFile& file, TextTable& texts);

  // Writes in place, since copying a token that was just built is a large part of its cost.
  void Next(Token& token);

 private:
  char Peek(size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : '\0';
  }
  void Skip(uint8_t classes);
  void ScanNumber();
  TextId ScanString();
  TokenKind ScanPunctuation();
  [[noreturn]] void RefuseCharacter(uint32_t offset) const;

  const SourceFile* file_;
  TextTable* texts_;
  std::string_view source_;
  uint32_t position_ = 0;
};

// Whether `text` has the form of a name. It may be a reserved word.
bool IsWord(std::string_view text);
bool IsReservedWord(std::string_view text);
// A string literal that means `text`, which must hold no CR.
std::string StringLiteral(std::string_view text);

}  // namespace sandglass::safescript
