// Blanks, comments, names and punctuators. Literals are in lexer_literals.cc.

#include "core/sandscript/lexer.h"

#include <algorithm>
#include <cstdio>

#include "core/sandscript/characters.h"
#include "core/sandscript/compile_error.h"

namespace sandglass::sandscript {
namespace {

// Ambiguous TypeScript is read twice. Real programs stay far below this allowance.
constexpr int64_t kRewindsPerByte = 8;
constexpr int64_t kFreeRewindBytes = 65536;
constexpr size_t kMaxQuotedTokenBytes = 40;

}  // namespace

Lexer::Lexer(const SourceCode& code, Arena& arena, NameTable& names)
    : names_(names),
      rewind_budget_(kFreeRewindBytes + kRewindsPerByte * static_cast<int64_t>(code.text.size())) {
  const std::span<char> copy = arena.NewArray<char>(code.text.size() + 1);
  *std::copy(code.text.begin(), code.text.end(), copy.begin()) = '\0';
  text_ = copy.data();
  end_ = text_ + code.text.size();
  const char* first = text_ + code.start;
  if (first[0] == '#' && first[1] == '!') first = SkipLine(first);
  current_.end = OffsetOf(first);
  Advance();
}

void Lexer::Advance() {
  current_.previous_end = current_.end;
  current_.follows_newline = false;
  current_.word = Word::kOther;
  const char* first = SkipBlanks(text_ + current_.end);
  current_.start = OffsetOf(first);
  current_.end = OffsetOf(ScanToken(first));
}

void Lexer::AdvanceOneCharacter() {
  current_.end = current_.start + 1;
  Advance();
}

Lexeme Lexer::Peek() {
  const Lexeme here = current_;
  Advance();
  const Lexeme next = current_;
  current_ = here;
  return next;
}

void Lexer::Rewind(const Lexeme& to) {
  rewind_budget_ -= current_.end - to.end;
  if (rewind_budget_ < 0) {
    Refuse(ErrorCode::kLimit, to.start,
           {"Too much of this code could be either a type or an expression. Add parentheses."});
  }
  current_ = to;
}

void Lexer::Unexpected(std::string_view expected) const {
  if (At(Token::kEnd)) {
    SyntaxError(current_.previous_end, {"Expected ", expected, ", but the program ends here."});
  }
  const std::string_view text = Slice(current_.start, current_.end);
  if (text.size() > kMaxQuotedTokenBytes) SyntaxError(start(), {"Expected ", expected, "."});
  const std::string_view quote = At(Token::kString) ? "" : "'";
  const std::string_view kind = token() > Token::kIdentifier ? "the reserved word " : "";
  SyntaxError(start(), {"Expected ", expected, ", but found ", kind, quote, text, quote, "."});
}

void Lexer::UnexpectedCharacter(const char* place) const {
  const uint32_t offset = OffsetOf(place);
  if (*place == '@')
    Unsupported(offset, "Decorators are not supported. Call the function instead.");
  const char32_t code_point = ReadCodePoint(place);
  char number[16];
  std::snprintf(number, sizeof number, "U+%04X", static_cast<unsigned>(code_point));
  if (code_point < ' ') SyntaxError(offset, {"Unexpected character ", number, "."});
  SyntaxError(offset,
              {"Unexpected character '", Slice(offset, OffsetOf(place)), "' (", number, ")."});
}

inline const char* Lexer::SkipBlanks(const char* next) {
  for (;;) {
    const char c = *next;
    if (c > '/' && IsAscii(c)) return next;
    if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
      ++next;
    } else if (c == '\n' || c == '\r') {
      current_.follows_newline = true;
      ++next;
    } else if (c == '/' && next[1] == '/') {
      next = SkipLine(next);
    } else if (c == '/' && next[1] == '*') {
      next = SkipBlockComment(next);
    } else if (IsAscii(c)) {
      return next;
    } else {
      const char* after = next;
      const bool is_space = IsUnicodeSpace(ReadCodePoint(after));
      if (!is_space && !IsUnicodeLineEnding(next)) return next;
      current_.follows_newline |= !is_space;
      next = after;
    }
  }
}

const char* Lexer::SkipLine(const char* next) const {
  while (next < end_ && !IsLineEnding(next)) ++next;
  return next;
}

const char* Lexer::SkipBlockComment(const char* next) {
  for (const char* place = next + 2; place < end_; ++place) {
    if (place[0] == '*' && place[1] == '/') return place + 2;
    if (IsLineEnding(place)) current_.follows_newline = true;
  }
  SyntaxError(OffsetOf(next), "This comment is never closed. End it with */.");
}

inline const char* Lexer::ScanToken(const char* next) {
  if (IsAsciiNamePart(*next)) return IsDigit(*next) ? ScanNumber(next) : ScanName(next);
  const auto single = [&](Token token) {
    current_.token = token;
    return next + 1;
  };
  switch (*next) {
    case '(':
      return single(Token::kLeftParen);
    case ')':
      return single(Token::kRightParen);
    case '[':
      return single(Token::kLeftBracket);
    case ']':
      return single(Token::kRightBracket);
    case '{':
      return single(Token::kLeftBrace);
    case '}':
      return single(Token::kRightBrace);
    case ';':
      return single(Token::kSemicolon);
    case ',':
      return single(Token::kComma);
    case ':':
      return single(Token::kColon);
    case '~':
      return single(Token::kBitNot);
    case '`':
      return single(Token::kBacktick);
    case '.':
      if (IsDigit(next[1])) return ScanNumber(next);
      if (next[1] != '.' || next[2] != '.') return single(Token::kDot);
      return single(Token::kEllipsis) + 2;
    case '"':
    case '\'':
      return ScanString(next);
    case '#':
      return ScanPrivateName(next);
    default:
      return ScanPunctuator(next);
  }
}

const char* Lexer::ScanPunctuator(const char* next) {
  const auto fixed = [&](Token token) {
    current_.token = token;
    return next + TokenText(token).size();
  };
  const auto assignable = [&](Token token) { return ScanOperator(fixed(token), token); };
  const bool doubled = next < end_ && next[1] == next[0];
  switch (*next) {
    case '=':
      if (doubled) return fixed(next[2] == '=' ? Token::kStrictEqual : Token::kEqual);
      return fixed(next[1] == '>' ? Token::kArrow : Token::kAssign);
    case '!':
      if (next[1] != '=') return fixed(Token::kNot);
      return fixed(next[2] == '=' ? Token::kStrictNotEqual : Token::kNotEqual);
    case '<':
      if (doubled) return assignable(Token::kShiftLeft);
      return fixed(next[1] == '=' ? Token::kLessEqual : Token::kLess);
    case '>':
      if (!doubled) return fixed(next[1] == '=' ? Token::kGreaterEqual : Token::kGreater);
      return assignable(next[2] == '>' ? Token::kShiftRightUnsigned : Token::kShiftRight);
    case '?':
      if (doubled) return assignable(Token::kCoalesce);
      return fixed(next[1] == '.' && !IsDigit(next[2]) ? Token::kQuestionDot : Token::kQuestion);
    case '+':
      return doubled ? fixed(Token::kIncrement) : assignable(Token::kPlus);
    case '-':
      return doubled ? fixed(Token::kDecrement) : assignable(Token::kMinus);
    case '*':
      return assignable(doubled ? Token::kStarStar : Token::kStar);
    case '&':
      return assignable(doubled ? Token::kAnd : Token::kBitAnd);
    case '|':
      return assignable(doubled ? Token::kOr : Token::kBitOr);
    case '^':
      return assignable(Token::kBitXor);
    case '/':
      return assignable(Token::kSlash);
    case '%':
      return assignable(Token::kPercent);
    default:
      return next == end_ ? fixed(Token::kEnd) : ScanName(next);
  }
}

inline const char* Lexer::ScanOperator(const char* next, Token token) {
  if (*next != '=') return next;
  current_.token = Token::kCompoundAssign;
  current_.compound = token;
  return next + 1;
}

inline const char* Lexer::ScanName(const char* next) {
  const char* const first = next;
  while (IsAsciiNamePart(*next)) ++next;
  if (next == first || *next == '\\' || !IsAscii(*next)) return ScanUnusualName(first);
  current_.name = names_.Intern({first, next});
  current_.token = current_.name->token;
  current_.word = current_.name->word;
  return next;
}

// A name with escapes or with letters beyond ASCII.
const char* Lexer::ScanUnusualName(const char* next) {
  buffer_.clear();
  bool has_escape = false;
  while (next < end_) {
    const bool is_escape = *next == '\\';
    const char* after = next;
    char32_t code_point = ReadCodePoint(after);
    if (is_escape) after = *after == 'u' ? ReadUnicodeEscape(after + 1, code_point) : nullptr;
    if (after == nullptr) UnexpectedCharacter(next);
    if (!(buffer_.empty() ? IsNameStart(code_point) : IsNamePart(code_point))) {
      if (is_escape || buffer_.empty()) UnexpectedCharacter(next);
      break;
    }
    AppendCodePoint(buffer_, code_point);
    has_escape |= is_escape;
    next = after;
  }
  current_.name = names_.InternCopy(buffer_);
  const bool is_keyword = current_.name->token != Token::kIdentifier;
  current_.token = has_escape && is_keyword ? Token::kEscapedKeyword : current_.name->token;
  if (!has_escape) current_.word = current_.name->word;
  return next;
}

const char* Lexer::ScanPrivateName(const char* next) {
  const char first = next[1];
  if (IsDigit(first) || (IsAscii(first) && !IsAsciiNamePart(first) && first != '\\')) {
    SyntaxError(OffsetOf(next), "Unexpected character '#'. A comment begins with //.");
  }
  next = ScanName(next + 1);
  buffer_.assign("#").append(current_.name->text);
  current_.name = names_.InternCopy(buffer_);
  current_.token = Token::kPrivateName;
  current_.word = Word::kOther;
  return next;
}

}  // namespace sandglass::sandscript
