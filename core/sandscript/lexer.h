// Splits code into tokens, one at a time. Throws CompileError at a malformed one.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/arena.h"
#include "core/sandscript/names.h"
#include "core/sandscript/source_code.h"
#include "core/sandscript/token.h"

namespace sandglass::sandscript {

// The current token. It is all of the lexer's state, so a copy is a place to rewind to.
struct Lexeme {
  Token token = Token::kEnd;
  Token compound = Token::kEnd;  // The operator of a kCompoundAssign.
  Word word = Word::kOther;      // Only if spelled without escapes.
  bool follows_newline = false;
  uint32_t start = 0;
  uint32_t end = 0;
  uint32_t previous_end = 0;
  Name* name = nullptr;  // Of a name or string; for a BigInt, its digits with any prefix.
  double number = 0;
};

// The text of a template from a backtick or `}` to the next `${` or backtick.
struct TemplateText {
  Name* cooked = nullptr;  // Null if it has a malformed escape, which only a tag permits.
  Name* raw = nullptr;     // Only with a tag.
  bool is_last = false;
};

struct RegExpText {
  Name* pattern;
  Name* flags;
};

class Lexer {
 public:
  Lexer(const SourceCode& code, Arena& arena, NameTable& names);

  const Lexeme& current() const { return current_; }
  Token token() const { return current_.token; }
  uint32_t start() const { return current_.start; }
  bool At(Token token) const { return current_.token == token; }
  bool At(Word word) const { return current_.word == word; }

  void Advance();
  template <typename TokenOrWord>
  bool Accept(TokenOrWord expected) {
    if (!At(expected)) return false;
    Advance();
    return true;
  }
  // Passes the first character of the current token, such as one `>` of `>>`.
  void AdvanceOneCharacter();

  // The token after the current one, which must not be followed by a template's text.
  Lexeme Peek();
  // Fails with `limit` once so much has been read twice that time would no longer be linear.
  void Rewind(const Lexeme& to);

  // Only the parser knows where these begin. Each starts at the current token and advances.
  TemplateText ReadTemplateText(bool tagged);
  RegExpText ReadRegExp();

  // Fails at the current token, naming it and what should have been there.
  [[noreturn]] void Unexpected(std::string_view expected) const;
  std::string_view Slice(uint32_t start, uint32_t end) const {
    return {text_ + start, end - start};
  }

 private:
  uint32_t OffsetOf(const char* place) const { return static_cast<uint32_t>(place - text_); }
  // These take the place to read from, and return the place after what they read.
  const char* SkipBlanks(const char* next);
  const char* SkipBlockComment(const char* next);
  const char* SkipLine(const char* next) const;
  const char* ScanToken(const char* next);
  const char* ScanPunctuator(const char* next);
  const char* ScanOperator(const char* next, Token token);
  const char* ScanName(const char* next);
  const char* ScanUnusualName(const char* next);
  const char* ScanPrivateName(const char* next);
  const char* ScanNumber(const char* next);
  const char* ScanDigits(const char* next, int radix);
  const char* ScanDecimalTail(const char* next);
  const char* ScanString(const char* next);
  // Appends what the escape at `next` means to `buffer_`. Returns null if it is malformed.
  const char* ScanEscape(const char* next);
  Name* Cook(const char* first, const char* last, bool may_be_malformed);
  Name* NormalizeLineEndings(std::string_view text);
  [[noreturn]] void UnexpectedCharacter(const char* place) const;

  NameTable& names_;
  const char* text_;  // A copy that ends with a NUL, so that few loops need to test for the end.
  const char* end_;
  Lexeme current_;
  int64_t rewind_budget_;
  std::string buffer_;
};

}  // namespace sandglass::sandscript
