#include "core/sandscript/type_skipper.h"

#include "core/sandscript/compile_error.h"

namespace sandglass::sandscript {
namespace {

bool CanStartType(Token token) {
  return IsName(token) || token == Token::kLeftParen || token == Token::kLeftBracket ||
         token == Token::kLeftBrace;
}

bool EndsParameterName(Token token) {
  return token == Token::kColon || token == Token::kQuestion || token == Token::kComma ||
         token == Token::kRightParen;
}

bool CanFollowTypeArguments(const Lexeme& next) {
  switch (next.token) {
    case Token::kLeftParen:
    case Token::kBacktick:
    case Token::kRightParen:
    case Token::kRightBracket:
    case Token::kRightBrace:
    case Token::kSemicolon:
    case Token::kComma:
    case Token::kQuestionDot:
    case Token::kImplements:
    case Token::kEnd:
      return true;
    case Token::kPlus:
    case Token::kMinus:
      return false;
    default:
      return next.follows_newline;
  }
}

}  // namespace

bool TypeSkipper::SkipType(bool allow_conditional) {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  if (!lexer_.Accept(Token::kBitOr)) lexer_.Accept(Token::kBitAnd);
  do {
    if (!SkipOperand()) return false;
  } while (lexer_.Accept(Token::kBitOr) || lexer_.Accept(Token::kBitAnd));

  if (!allow_conditional || lexer_.current().follows_newline || !lexer_.Accept(Token::kExtends)) {
    return true;
  }
  if (!SkipType(/*allow_conditional=*/false)) return false;
  // Without a `?`, that was the constraint of a type parameter.
  return !lexer_.Accept(Token::kQuestion) ||
         (SkipType() && lexer_.Accept(Token::kColon) && SkipType());
}

bool TypeSkipper::SkipReturnType() {
  if (lexer_.At(Word::kAsserts)) {
    const Lexeme next = lexer_.Peek();
    if (IsName(next.token) && !next.follows_newline) lexer_.Advance();
  }
  if (!SkipType()) return false;
  return lexer_.current().follows_newline || !lexer_.Accept(Word::kIs) || SkipType();
}

bool TypeSkipper::AtOperator() {
  const bool is_operator = lexer_.At(Word::kKeyof) || lexer_.At(Word::kReadonly) ||
                           lexer_.At(Word::kUnique) || lexer_.At(Word::kInfer) ||
                           lexer_.At(Word::kAbstract) || lexer_.At(Token::kTypeof);
  return is_operator && CanStartType(lexer_.Peek().token);
}

bool TypeSkipper::SkipOperand() {
  while (AtOperator()) {
    const bool infers = lexer_.At(Word::kInfer);
    lexer_.Advance();
    if (!infers) continue;
    lexer_.Advance();
    return !lexer_.Accept(Token::kExtends) || SkipType(/*allow_conditional=*/false);
  }
  if (!SkipPrimary()) return false;
  while (!lexer_.current().follows_newline && lexer_.Accept(Token::kLeftBracket)) {
    if (!lexer_.At(Token::kRightBracket) && !SkipType()) return false;
    if (!lexer_.Accept(Token::kRightBracket)) return false;
  }
  return true;
}

bool TypeSkipper::SkipPrimary() {
  bool looks_like_parameters = false;
  switch (lexer_.token()) {
    case Token::kMinus:
      lexer_.Advance();
      return lexer_.Accept(Token::kNumber) || lexer_.Accept(Token::kBigInt);
    case Token::kNumber:
    case Token::kBigInt:
    case Token::kString:
    case Token::kNull:
    case Token::kTrue:
    case Token::kFalse:
    case Token::kVoid:
    case Token::kConst:
      lexer_.Advance();
      return true;
    case Token::kBacktick:
      return SkipTemplate();
    case Token::kLeftBrace:
      return SkipObjectType();
    case Token::kLeftParen:
      return SkipParenthesized();
    case Token::kLeftBracket:
      lexer_.Advance();
      return SkipElements(Token::kRightBracket, looks_like_parameters);
    case Token::kNew:
      lexer_.Advance();
      [[fallthrough]];
    case Token::kLess:
      return SkipSignature() && lexer_.Accept(Token::kArrow) && SkipReturnType();
    default:
      return SkipReference();
  }
}

bool TypeSkipper::SkipReference() {
  if (lexer_.Accept(Token::kImport)) {
    if (!lexer_.At(Token::kLeftParen) || !SkipParenthesized()) return false;
  } else if (!lexer_.Accept(Token::kIdentifier) && !lexer_.Accept(Token::kThis)) {
    return false;
  }
  while (lexer_.Accept(Token::kDot)) {
    if (!IsName(lexer_.token())) return false;
    lexer_.Advance();
  }
  const bool has_arguments = lexer_.At(Token::kLess) || lexer_.At(Token::kShiftLeft);
  if (!has_arguments || lexer_.current().follows_newline) return true;
  // In `x as number < y`, the `<` compares.
  const Lexeme opening = lexer_.current();
  if (!SkipAngleBrackets()) lexer_.Rewind(opening);
  return true;
}

bool TypeSkipper::SkipParenthesized() {
  lexer_.Advance();
  bool looks_like_parameters = false;
  if (!SkipElements(Token::kRightParen, looks_like_parameters)) return false;
  return !looks_like_parameters || !lexer_.Accept(Token::kArrow) || SkipReturnType();
}

bool TypeSkipper::SkipElements(Token closer, bool& looks_like_parameters) {
  looks_like_parameters = lexer_.At(closer);
  while (!lexer_.Accept(closer)) {
    looks_like_parameters |= lexer_.Accept(Token::kEllipsis);
    const Lexeme first = lexer_.current();
    const bool is_pattern = closer == Token::kRightParen && TrySkipParameterPattern();
    if (!is_pattern && !SkipType()) return false;
    looks_like_parameters |= is_pattern;
    looks_like_parameters |= IsName(first.token) && lexer_.current().previous_end == first.end;
    looks_like_parameters |= !lexer_.At(closer);
    lexer_.Accept(Token::kQuestion);
    if (lexer_.Accept(Token::kColon) && !SkipType()) return false;
    if (!lexer_.At(closer) && !lexer_.Accept(Token::kComma)) return false;
  }
  return true;
}

bool TypeSkipper::TrySkipParameterPattern() {
  if (!lexer_.At(Token::kLeftBrace) && !lexer_.At(Token::kLeftBracket)) return false;
  const Lexeme opening = lexer_.current();
  if (SkipBinding() && EndsParameterName(lexer_.token())) return true;
  lexer_.Rewind(opening);
  return false;
}

// A name or a pattern. One in a type has no defaults.
bool TypeSkipper::SkipBinding() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  const bool is_object = lexer_.Accept(Token::kLeftBrace);
  if (!is_object && !lexer_.Accept(Token::kLeftBracket)) return lexer_.Accept(Token::kIdentifier);
  const Token closer = is_object ? Token::kRightBrace : Token::kRightBracket;
  while (!lexer_.Accept(closer)) {
    if (!is_object && lexer_.Accept(Token::kComma)) continue;
    const bool is_rest = lexer_.Accept(Token::kEllipsis);
    if (!(is_object && !is_rest ? SkipPropertyBinding() : SkipBinding())) return false;
    if (!lexer_.At(closer) && !lexer_.Accept(Token::kComma)) return false;
  }
  return true;
}

bool TypeSkipper::SkipPropertyBinding() {
  return SkipMemberKey() && (!lexer_.Accept(Token::kColon) || SkipBinding());
}

bool TypeSkipper::SkipSignature() {
  if (lexer_.At(Token::kLess) && !SkipAngleBrackets()) return false;
  bool looks_like_parameters = false;
  return lexer_.Accept(Token::kLeftParen) &&
         SkipElements(Token::kRightParen, looks_like_parameters);
}

bool TypeSkipper::SkipTemplate() {
  while (!lexer_.ReadTemplateText(/*tagged=*/true).is_last) {
    if (!SkipType() || !lexer_.At(Token::kRightBrace)) return false;
  }
  return true;
}

bool TypeSkipper::SkipObjectType() {
  if (!lexer_.Accept(Token::kLeftBrace)) return false;
  while (!lexer_.Accept(Token::kRightBrace)) {
    if (!SkipMember()) return false;
    const bool is_separated = lexer_.Accept(Token::kSemicolon) || lexer_.Accept(Token::kComma) ||
                              lexer_.current().follows_newline;
    if (!is_separated && !lexer_.At(Token::kRightBrace)) return false;
  }
  return true;
}

bool TypeSkipper::SkipMember() {
  if (!lexer_.At(Token::kLeftParen) && !lexer_.At(Token::kLess) && !SkipMemberKey()) return false;
  if (!lexer_.Accept(Token::kPlus)) lexer_.Accept(Token::kMinus);
  lexer_.Accept(Token::kQuestion);
  if ((lexer_.At(Token::kLeftParen) || lexer_.At(Token::kLess)) && !SkipSignature()) return false;
  return !lexer_.Accept(Token::kColon) || SkipReturnType();
}

bool TypeSkipper::SkipMemberKey() {
  if (!lexer_.Accept(Token::kPlus)) lexer_.Accept(Token::kMinus);
  if (lexer_.At(Word::kReadonly) || lexer_.At(Word::kGet) || lexer_.At(Word::kSet)) {
    const Token next = lexer_.Peek().token;
    if (IsName(next) || next == Token::kString || next == Token::kLeftBracket) lexer_.Advance();
  }
  if (IsName(lexer_.token()) || lexer_.At(Token::kString) || lexer_.At(Token::kNumber)) {
    lexer_.Advance();
    return true;
  }
  if (!lexer_.Accept(Token::kLeftBracket) || !SkipType()) return false;
  if ((lexer_.Accept(Token::kColon) || lexer_.Accept(Token::kIn)) && !SkipType()) return false;
  if (lexer_.Accept(Word::kAs) && !SkipType()) return false;
  return lexer_.Accept(Token::kRightBracket);
}

// Everything up to the closing `>`.
bool TypeSkipper::SkipTypeParameters() {
  lexer_.AdvanceOneCharacter();
  do {
    while ((lexer_.At(Token::kIn) || lexer_.At(Word::kOut) || lexer_.At(Token::kConst)) &&
           lexer_.Peek().token == Token::kIdentifier) {
      lexer_.Advance();
    }
    if (!SkipType()) return false;
    if (lexer_.Accept(Token::kAssign) && !SkipType()) return false;
  } while (lexer_.Accept(Token::kComma) && !lexer_.At(Token::kGreater));
  return true;
}

bool TypeSkipper::SkipAngleBrackets() {
  if (!SkipTypeParameters()) return false;
  if (!lexer_.Slice(lexer_.start(), lexer_.current().end).starts_with('>')) return false;
  lexer_.AdvanceOneCharacter();
  return true;
}

bool TypeSkipper::TrySkipTypeArguments() {
  const Lexeme opening = lexer_.current();
  if (SkipTypeParameters() && lexer_.Accept(Token::kGreater) &&
      CanFollowTypeArguments(lexer_.current())) {
    return true;
  }
  lexer_.Rewind(opening);
  return false;
}

}  // namespace sandglass::sandscript
