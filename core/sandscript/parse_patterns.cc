// What can be declared or assigned to.

#include "core/sandscript/parser.h"

namespace sandglass::sandscript {
namespace {

constexpr const char* kRestMustBeLast = "Nothing may follow a rest element, not even a comma.";

void CheckNotRestricted(const Identifier& identifier) {
  const Name& name = *identifier.name;
  if (name.word == Word::kEval || name.word == Word::kArguments) {
    SyntaxError(identifier.start,
                {"'", name.text, "' cannot be declared or assigned to. Choose another name."});
  }
}

}  // namespace

Identifier* Parser::ParseBindingIdentifier() {
  Identifier* identifier = ParseIdentifier();
  CheckNotRestricted(*identifier);
  return identifier;
}

Node* Parser::ParseBindingTarget() {
  if (lexer_.At(Token::kLeftBracket)) return ParseArrayBinding();
  if (lexer_.At(Token::kLeftBrace)) return ParseObjectBinding();
  return ParseBindingIdentifier();
}

Node* Parser::ParseBindingElement() {
  return ParseDefault(ParseBindingTarget());
}

Node* Parser::ParseDefault(Node* target) {
  if (!lexer_.Accept(Token::kAssign)) return target;
  const ScopedChange context(expression_, {});
  auto* element = Start<Binary>(Kind::kDefault, target->start);
  element->left = target;
  element->right = ParseAssignment();
  return Finish(element);
}

Node* Parser::ParseArrayBinding() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  auto* pattern = Start<ArrayLiteral>(Kind::kArrayPattern);
  lexer_.Advance();
  while (!lexer_.Accept(Token::kRightBracket)) {
    Node* element = nullptr;
    if (lexer_.At(Token::kEllipsis)) {
      element = ParseSpreadOr(&Parser::ParseBindingTarget);
      if (lexer_.At(Token::kComma)) SyntaxError(element->start, kRestMustBeLast);
    } else if (!lexer_.At(Token::kComma)) {
      element = ParseBindingElement();
    }
    pattern->elements.Add(arena_, element);
    ExpectCommaOr(Token::kRightBracket);
  }
  return Finish(pattern);
}

Node* Parser::ParseObjectBinding() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  auto* pattern = Start<ObjectLiteral>(Kind::kObjectPattern);
  lexer_.Advance();
  while (!lexer_.Accept(Token::kRightBrace)) {
    Entry property;
    const Lexeme first = lexer_.current();
    if (lexer_.Accept(Token::kEllipsis)) {
      property = {.kind = EntryKind::kSpread, .value = ParseBindingIdentifier()};
      if (lexer_.At(Token::kComma)) SyntaxError(first.start, kRestMustBeLast);
    } else {
      ParsePropertyKey(property);
      if (IsName(first.token) && !lexer_.At(Token::kColon)) {
        lexer_.Rewind(first);
      } else {
        Expect(Token::kColon);
      }
      property.value = ParseBindingElement();
    }
    pattern->properties.Add(arena_, property);
    ExpectCommaOr(Token::kRightBrace);
  }
  return Finish(pattern);
}

void Parser::CheckAssignable(const Node& target) {
  if (target.Is(Kind::kIdentifier)) return CheckNotRestricted(target.As<Identifier>());
  if (target.Is(Kind::kOptionalChain)) {
    SyntaxError(target.start,
                "An optional chain (?.) cannot be assigned to. Test the object first.");
  }
  if (!target.Is(Kind::kMember)) {
    SyntaxError(target.start, "Only a variable or a property can be assigned to.");
  }
}

void Parser::ToPattern(Node& node, PatternUse use) {
  const bool is_array = node.Is(Kind::kArray) || node.Is(Kind::kArrayPattern);
  const bool is_object = node.Is(Kind::kObject) || node.Is(Kind::kObjectPattern);
  if (is_array && !node.parenthesized) {
    node.kind = Kind::kArrayPattern;
    ToElementPatterns(node.As<ArrayLiteral>().elements, node.As<ArrayLiteral>().has_trailing_comma,
                      use);
  } else if (is_object && !node.parenthesized) {
    ToObjectPattern(node.As<ObjectLiteral>(), use);
  } else if (use == PatternUse::kBinding && (!node.Is(Kind::kIdentifier) || node.parenthesized)) {
    SyntaxError(node.start, "A parameter must be a name or a destructuring pattern.");
  } else {
    CheckAssignable(node);
  }
}

void Parser::ToElementPatterns(const List<Node*>& elements, bool has_trailing_comma,
                               PatternUse use) {
  for (Node* element : elements) {
    if (element == nullptr) continue;
    if (!element->Is(Kind::kSpread)) {
      ToElementPattern(*element, use);
    } else if (element != elements.back() || has_trailing_comma) {
      SyntaxError(element->start, kRestMustBeLast);
    } else {
      ToPattern(*element->As<Unary>().operand, use);
    }
  }
}

void Parser::ToElementPattern(Node& node, PatternUse use) {
  if (node.Is(Kind::kAssign) && node.op == Token::kAssign && !node.parenthesized) {
    node.kind = Kind::kDefault;
  }
  if (!node.Is(Kind::kDefault)) return ToPattern(node, use);
  // The left side became an assignment pattern when its `=` was read.
  if (use == PatternUse::kBinding) ToPattern(*node.As<Binary>().left, use);
}

void Parser::ToObjectPattern(ObjectLiteral& object, PatternUse use) {
  object.kind = Kind::kObjectPattern;
  for (Entry& property : object.properties) {
    Node& value = *property.value;
    if (property.kind != EntryKind::kSpread) {
      property.kind = EntryKind::kValue;
      ToElementPattern(value, use);
    } else if (&property != &object.properties.back() || object.has_trailing_comma) {
      SyntaxError(value.start, kRestMustBeLast);
    } else {
      CheckAssignable(value);
      ToPattern(value, use);
    }
  }
}

}  // namespace sandglass::sandscript
