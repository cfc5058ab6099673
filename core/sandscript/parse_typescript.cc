// The places where TypeScript adds to JavaScript's grammar. None of it reaches the syntax tree.

#include "core/sandscript/parser.h"

namespace sandglass::sandscript {
namespace {

bool IsMemberModifier(const Lexeme& lexeme) {
  return lexeme.token == Token::kPublic || lexeme.token == Token::kPrivate ||
         lexeme.token == Token::kProtected || lexeme.word == Word::kReadonly ||
         lexeme.word == Word::kOverride || lexeme.word == Word::kAbstract ||
         lexeme.word == Word::kDeclare;
}

}  // namespace

void Parser::RequireType(bool is_well_formed) {
  if (!is_well_formed) lexer_.Unexpected("a type, or the rest of one");
}

void Parser::SkipTypeParameters() {
  if (typescript_ && lexer_.At(Token::kLess)) RequireType(types_.SkipAngleBrackets());
}

void Parser::SkipTypeList() {
  do {
    RequireType(types_.SkipType());
  } while (lexer_.Accept(Token::kComma));
}

// The `!` of `value!`, or the `<T>` of `f<T>()`.
bool Parser::SkipTypeSuffix() {
  if (lexer_.At(Token::kLess)) return types_.TrySkipTypeArguments();
  return !lexer_.current().follows_newline && lexer_.Accept(Token::kNot);
}

bool Parser::SkipTypeAssertion() {
  if (lexer_.current().follows_newline) return false;
  if (!lexer_.Accept(Word::kAs) && !lexer_.Accept(Word::kSatisfies)) return false;
  RequireType(types_.SkipType());
  return true;
}

// Whether the current `?` marks an arrow function's parameter as optional.
bool Parser::AtOptionalMark() {
  if (!typescript_) return false;
  const Token next = lexer_.Peek().token;
  return next == Token::kColon || next == Token::kComma || next == Token::kRightParen;
}

Node* Parser::ParseTypedArrowParameter(Node* parameter) {
  lexer_.Accept(Token::kQuestion);
  SkipAnnotation();
  return parameter->Is(Kind::kSpread) ? parameter : ParseDefault(parameter);
}

// At the colon after parentheses. Leaves the lexer at `=>` if the colon began a return type.
bool Parser::SkipArrowReturnType(const Parenthesized& list, bool is_async) {
  const Lexeme colon = lexer_.current();
  lexer_.Advance();
  bool is_arrow = types_.SkipReturnType() && lexer_.At(Token::kArrow);
  if (is_arrow && expression_.before_colon && !list.has_types) {
    // `a ? (b) : c => d` has a return type only if another colon follows.
    const Lexeme arrow = lexer_.current();
    Function* trial = StartFunction(FunctionRole::kArrow, arrow.start);
    trial->is_async = is_async;
    ParseArrowBody(*trial);
    is_arrow = lexer_.At(Token::kColon);
    lexer_.Rewind(arrow);
  }
  if (!is_arrow) lexer_.Rewind(colon);
  return is_arrow;
}

bool Parser::SkipThisParameter() {
  if (!lexer_.Accept(Token::kThis)) return false;
  SkipAnnotation();
  return true;
}

void Parser::RefuseParameterProperty() {
  if (IsMemberModifier(lexer_.current()) && IsName(lexer_.Peek().token)) {
    Unsupported(lexer_.start(),
                "TypeScript's parameter properties are not supported. Declare the "
                "field, and assign it in the constructor.");
  }
}

bool Parser::SkipMemberModifiers() {
  bool is_only_declared = false;
  while (IsMemberModifier(lexer_.current()) && AtModifier()) {
    is_only_declared |= lexer_.At(Word::kDeclare) || lexer_.At(Word::kAbstract);
    lexer_.Advance();
  }
  return is_only_declared;
}

bool Parser::SkipIndexSignature() {
  const Lexeme opening = lexer_.current();
  if (!lexer_.Accept(Token::kLeftBracket)) return false;
  if (!lexer_.Accept(Token::kIdentifier) || !lexer_.At(Token::kColon)) {
    lexer_.Rewind(opening);
    return false;
  }
  SkipAnnotation();
  Expect(Token::kRightBracket);
  SkipAnnotation();
  ExpectSemicolon();
  return true;
}

Node* Parser::ParseTypeScriptStatement() {
  const uint32_t start = lexer_.start();
  if (lexer_.At(Token::kEnum) || (lexer_.At(Token::kConst) && NextIsOnSameLine(Token::kEnum))) {
    Unsupported(start,
                "TypeScript's enum is not supported. Write an object: "
                "const State = { Open: 0, Closed: 1 } as const.");
  }
  if ((lexer_.At(Word::kNamespace) || lexer_.At(Word::kModule)) &&
      NextIsOnSameLine(Token::kIdentifier)) {
    Unsupported(start, "TypeScript's namespace is not supported. Write an object instead.");
  }
  if (lexer_.At(Word::kAbstract) && NextIsOnSameLine(Token::kClass)) {
    lexer_.Advance();
    return ParseClassDeclaration();
  }
  if (!SkipTypeDeclaration() && !SkipTypeImportOrExport()) return nullptr;
  return Finish(Start<Node>(Kind::kEmpty, start));
}

bool Parser::SkipTypeDeclaration() {
  if (lexer_.Accept(Token::kInterface)) {
    ParseIdentifier();
    SkipTypeParameters();
    if (lexer_.Accept(Token::kExtends)) SkipTypeList();
    RequireType(types_.SkipObjectType());
    return true;
  }
  if (lexer_.At(Word::kType) && NextIsOnSameLine(Token::kIdentifier)) {
    lexer_.Advance();
    lexer_.Advance();
    SkipTypeParameters();
    Expect(Token::kAssign);
    RequireType(types_.SkipType());
    ExpectSemicolon();
    return true;
  }
  if (!lexer_.At(Word::kDeclare)) return false;
  const Lexeme next = lexer_.Peek();
  if (!IsName(next.token) || next.follows_newline || Precedence(next.token) > 0) return false;
  lexer_.Advance();
  SkipAmbientDeclaration();
  return true;
}

bool Parser::SkipTypeImportOrExport() {
  if (!lexer_.At(Token::kImport) && !lexer_.At(Token::kExport)) return false;
  const Lexeme keyword = lexer_.current();
  lexer_.Advance();
  if (keyword.token == Token::kExport && SkipTypeDeclaration()) return true;
  if (keyword.token == Token::kExport || !lexer_.Accept(Word::kType)) {
    lexer_.Rewind(keyword);
    return false;
  }
  while (!lexer_.At(Token::kEnd) && !lexer_.At(Token::kString)) lexer_.Advance();
  if (!lexer_.Accept(Token::kString)) lexer_.Unexpected("the name of a module");
  ExpectSemicolon();
  return true;
}

// What follows `declare`.
void Parser::SkipAmbientDeclaration() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  if (SkipTypeDeclaration()) return;
  if (lexer_.At(Token::kFunction) || AtAsyncFunction()) {
    ParseFunctionDeclaration();
  } else if (lexer_.At(Token::kVar) || lexer_.At(Token::kLet) ||
             (lexer_.At(Token::kConst) && !NextIsOnSameLine(Token::kEnum))) {
    // The variables exist elsewhere, so they must not be hoisted here.
    const List<Identifier*> hoisted = function_.function->hoisted_variables;
    ParseDeclaration();
    function_.function->hoisted_variables = hoisted;
    ExpectSemicolon();
  } else if (lexer_.Accept(Word::kAbstract) || lexer_.At(Token::kClass)) {
    ParseClass();
  } else {
    SkipThroughBraces();
  }
}

void Parser::SkipThroughBraces() {
  while (IsName(lexer_.token()) || lexer_.At(Token::kString) || lexer_.At(Token::kDot))
    lexer_.Advance();
  Expect(Token::kLeftBrace);
  for (size_t open = 1; open > 0;) {
    if (lexer_.At(Token::kEnd)) MissingToken(Token::kRightBrace);
    if (lexer_.At(Token::kLeftBrace)) ++open;
    if (lexer_.At(Token::kRightBrace)) --open;
    if (lexer_.At(Token::kBacktick)) {
      RequireType(types_.SkipType());
    } else {
      lexer_.Advance();
    }
  }
}

}  // namespace sandglass::sandscript
