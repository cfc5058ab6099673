// What the parser needs of the lexer: one token of look-ahead, and errors that name what was found.

#pragma once

#include <string>
#include <string_view>

#include "core/safescript/lexer.h"

namespace sandglass::safescript {

// A copy is a bookmark.
class TokenStream {
 public:
  TokenStream(const SourceFile& file, TextTable& texts) : file_(&file), lexer_(file, texts) {
    lexer_.Next(token_);
  }

  const Token& current() const { return token_; }
  uint32_t offset() const { return token_.begin; }
  uint32_t previous_end() const { return previous_end_; }
  std::string_view Spelling(const Token& token) const {
    return std::string_view(file_->text).substr(token.begin, token.end - token.begin);
  }

  bool At(TokenKind kind) const { return token_.kind == kind; }
  bool AtName(std::string_view name) const {
    return At(TokenKind::kName) && Spelling(token_) == name;
  }
  TokenKind KindOfNext() const {
    TokenStream ahead = *this;
    ahead.Take();
    return ahead.token_.kind;
  }

  Token Take() {
    const Token taken = token_;
    previous_end_ = taken.end;
    lexer_.Next(token_);
    return taken;
  }
  bool Accept(TokenKind kind) {
    if (!At(kind)) return false;
    Take();
    return true;
  }
  Token Expect(TokenKind kind, std::string_view expected) {
    if (!At(kind)) RefuseUnexpected(expected);
    return Take();
  }
  Token ExpectWord(std::string_view expected) {
    if (!token_.is_word()) RefuseUnexpected(expected);
    return Take();
  }

  [[noreturn]] void RefuseUnexpected(std::string_view expected) const {
    std::string found = Quoted(Spelling(token_));
    if (At(TokenKind::kEnd)) found = "the end of the source";
    if (At(TokenKind::kString)) found = "a string";
    if (token_.kind > TokenKind::kName) found = "the reserved word " + found;
    Refuse(*file_, offset(), ErrorCode::kSyntax,
           "Expected " + std::string(expected) + ", but found " + found);
  }

 private:
  const SourceFile* file_;
  Lexer lexer_;
  Token token_;
  uint32_t previous_end_ = 0;
};

}  // namespace sandglass::safescript
