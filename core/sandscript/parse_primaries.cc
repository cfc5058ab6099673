// Names and literals.

#include "core/regexp/regexp.h"
#include "core/sandscript/parser.h"

namespace sandglass::sandscript {
namespace {

// Whether a token after `await` shows that an operator was meant, rather than a variable.
bool IsAwaitOperand(const Lexeme& next) {
  if (next.follows_newline || next.word == Word::kOf) return false;
  return next.token == Token::kIdentifier || next.token == Token::kNew ||
         next.token == Token::kThis || next.token == Token::kNumber || next.token == Token::kString;
}

}  // namespace

Node* Parser::ParsePrimary() {
  switch (lexer_.token()) {
    case Token::kIdentifier:
      return ParseIdentifierOrArrow();
    case Token::kNumber:
      return ParseNumber();
    case Token::kString:
      return ParseText(Kind::kString);
    case Token::kBigInt:
      return ParseText(Kind::kBigInt);
    case Token::kTrue:
      return ParseToken(Kind::kTrue);
    case Token::kFalse:
      return ParseToken(Kind::kFalse);
    case Token::kNull:
      return ParseToken(Kind::kNull);
    case Token::kThis:
      return ParseName(Kind::kImplicit);
    case Token::kLeftParen:
      return ParseParenthesizedOrArrow();
    case Token::kLeftBracket:
      return ParseArray();
    case Token::kLeftBrace:
      return ParseObject();
    case Token::kBacktick:
      return ParseTemplate(/*tagged=*/false);
    case Token::kFunction:
      return ParseFunctionExpression();
    case Token::kClass:
      return ParseClass();
    case Token::kNew:
      return ParseNew();
    case Token::kSuper:
      return ParseSuper();
    case Token::kSlash:
      return ParseRegExp();
    case Token::kImport:
      Unsupported(lexer_.start(),
                  "'import' is not supported: there are no modules. Use the "
                  "built-in globals and the host's functions directly.");
    default:
      if (lexer_.At(Token::kCompoundAssign) && lexer_.current().compound == Token::kSlash) {
        return ParseRegExp();
      }
      lexer_.Unexpected("an expression");
  }
}

Node* Parser::ParseToken(Kind kind) {
  auto* node = Start<Node>(kind);
  lexer_.Advance();
  return Finish(node);
}

Node* Parser::ParseNumber() {
  auto* number = Start<Number>(Kind::kNumber);
  number->value = lexer_.current().number;
  lexer_.Advance();
  return Finish(number);
}

Node* Parser::ParseText(Kind kind) {
  auto* text = Start<Text>(kind);
  text->value = lexer_.current().name;
  lexer_.Advance();
  return Finish(text);
}

Identifier* Parser::ParseName(Kind kind) {
  auto* identifier = Start<Identifier>(kind);
  identifier->name = lexer_.current().name;
  lexer_.Advance();
  return Finish(identifier);
}

Identifier* Parser::ParseIdentifier() {
  if (!lexer_.At(Token::kIdentifier)) lexer_.Unexpected("a name");
  const uint32_t start = lexer_.start();
  const Word word = lexer_.current().name->word;
  if (word == Word::kAwait) {
    if (function_.reserves_await) SyntaxError(start, "'await' cannot be used here.");
    if (IsAwaitOperand(lexer_.Peek())) {
      SyntaxError(start,
                  "'await' is only valid in an async function. Mark this function async, or "
                  "use a for...of loop instead of a callback.");
    }
    function_.last_await_as_name = start + 1;
  } else if (word == Word::kArguments && !function_.allows_arguments) {
    SyntaxError(start, "'arguments' cannot be used in a class field or a static block.");
  }
  return ParseName(Kind::kIdentifier);
}

Node* Parser::ParseIdentifierOrArrow() {
  const bool allows_arrow = arrow_may_start_at_ == lexer_.start();
  if (AtAsyncFunction()) return ParseFunctionExpression();
  const bool is_async = lexer_.At(Word::kAsync);
  Identifier* identifier = ParseIdentifier();
  if (allows_arrow && lexer_.At(Token::kArrow)) {
    Parenthesized parameters;
    parameters.elements.Add(arena_, identifier);
    return ParseArrow(identifier->start, parameters, /*is_async=*/false);
  }
  return is_async && allows_arrow ? ParseAfterAsync(*identifier) : identifier;
}

Node* Parser::ParseRegExp() {
  auto* literal = Start<RegExpLiteral>(Kind::kRegExp);
  const RegExpText text = lexer_.ReadRegExp();
  literal->pattern = text.pattern;
  const Result<regexp::Flags> flags = regexp::CheckLiteral(text.pattern->text, text.flags->text);
  if (!flags.ok()) Refuse(flags.failure().code, literal->start, {flags.failure().message});
  literal->flags = *flags;
  return Finish(literal);
}

Template* Parser::ParseTemplate(bool tagged) {
  const ScopedChange context(expression_, {});
  auto* literal = Start<Template>(tagged ? Kind::kTemplateObject : Kind::kTemplate);
  for (;;) {
    const TemplateText text = lexer_.ReadTemplateText(tagged);
    literal->cooked.Add(arena_, text.cooked);
    if (tagged) literal->raw.Add(arena_, text.raw);
    if (text.is_last) return Finish(literal);
    literal->substitutions.Add(arena_, ParseExpression());
    if (!lexer_.At(Token::kRightBrace)) MissingToken(Token::kRightBrace);
  }
}

Node* Parser::ParseTaggedTemplate(Node* tag) {
  auto* call = Start<Call>(Kind::kCall, tag->start);
  call->callee = tag;
  Template* strings = ParseTemplate(/*tagged=*/true);
  call->arguments.Add(arena_, strings);
  for (Node* substitution : strings->substitutions) call->arguments.Add(arena_, substitution);
  strings->substitutions = {};
  return Finish(call);
}

Node* Parser::ParseArray() {
  const ScopedChange context(expression_, {});
  auto* array = Start<ArrayLiteral>(Kind::kArray);
  lexer_.Advance();
  while (!lexer_.Accept(Token::kRightBracket)) {
    const bool is_hole = lexer_.At(Token::kComma);
    array->elements.Add(arena_,
                        is_hole ? nullptr : ParseSpreadOr(&Parser::ParseAssignmentOrPattern));
    array->has_trailing_comma = ExpectCommaOr(Token::kRightBracket);
  }
  return Finish(array);
}

Node* Parser::ParseObject() {
  const ScopedChange context(expression_, {});
  auto* object = Start<ObjectLiteral>(Kind::kObject);
  lexer_.Advance();
  bool has_prototype = false;
  while (!lexer_.Accept(Token::kRightBrace)) {
    const Entry property = ParseObjectProperty();
    if (property.kind == EntryKind::kPrototype) {
      if (has_prototype) pattern_only_ = {"This object sets __proto__ twice.", property.key->start};
      has_prototype = true;
    }
    if (property.IsMethod() && property.value->As<Function>().uses_super) {
      object->home = names_.NewHiddenName();
    }
    object->properties.Add(arena_, property);
    object->has_trailing_comma = ExpectCommaOr(Token::kRightBrace);
  }
  return Finish(object);
}

Entry Parser::ParseObjectProperty() {
  if (lexer_.Accept(Token::kEllipsis)) {
    return {.kind = EntryKind::kSpread, .value = ParseAssignment()};
  }
  const uint32_t start = lexer_.start();
  const MethodPrefix prefix = ParseMethodPrefix();
  const Lexeme key = lexer_.current();
  Entry property;
  ParsePropertyKey(property);
  if (prefix.kind != EntryKind::kValue || lexer_.At(Token::kLeftParen) ||
      (typescript_ && lexer_.At(Token::kLess))) {
    property.kind = prefix.kind == EntryKind::kValue ? EntryKind::kMethod : prefix.kind;
    property.value = ParseMethod(prefix, FunctionRole::kMethod, start, /*in_class=*/false);
  } else if (lexer_.Accept(Token::kColon)) {
    if (HasKey(property, Word::kProto)) property.kind = EntryKind::kPrototype;
    property.value = ParseAssignmentOrPattern();
  } else if (IsName(key.token)) {
    lexer_.Rewind(key);
    property.value = ParseShorthand();
  } else {
    MissingToken(Token::kColon);
  }
  return property;
}

Node* Parser::ParseShorthand() {
  Identifier* name = ParseIdentifier();
  if (!lexer_.At(Token::kAssign)) return name;
  pattern_only_ = {"Expected ':', but found '='. A property is written name: value.",
                   lexer_.start()};
  return ParseAssignmentTail(name);
}

void Parser::ParsePropertyKey(Entry& property) {
  if (IsName(lexer_.token()) || lexer_.At(Token::kString)) {
    property.key = ParseText(Kind::kString);
  } else if (lexer_.At(Token::kNumber) || lexer_.At(Token::kBigInt)) {
    property.key = ParsePrimary();
  } else if (lexer_.Accept(Token::kLeftBracket)) {
    const ScopedChange context(expression_, {});
    property.is_computed = true;
    property.key = ParseAssignment();
    Expect(Token::kRightBracket);
  } else {
    lexer_.Unexpected("a property name");
  }
}

}  // namespace sandglass::sandscript
