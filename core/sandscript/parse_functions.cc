// Functions, methods, arrows, and the parentheses that may turn out to begin an arrow.

#include <algorithm>

#include "core/sandscript/parser.h"

namespace sandglass::sandscript {
namespace {

bool CanStartPropertyKey(Token token) {
  return IsName(token) || token == Token::kString || token == Token::kNumber ||
         token == Token::kBigInt || token == Token::kLeftBracket || token == Token::kPrivateName;
}

void CheckAccessorParameters(EntryKind kind, const Function& function) {
  const List<Node*>& parameters = function.parameters;
  if (kind == EntryKind::kGetter && !parameters.empty()) {
    SyntaxError(function.start, "A getter has no parameters.");
  }
  if (kind == EntryKind::kSetter && (parameters.size() != 1 || parameters[0]->Is(Kind::kSpread))) {
    SyntaxError(function.start, "A setter has exactly one parameter.");
  }
}

}  // namespace

Parser::FunctionContext Parser::ContextFor(Function& function) const {
  FunctionContext context{.function = &function, .reserves_await = function.is_async};
  if (function.role == FunctionRole::kArrow) {
    context.allows_arguments = function_.allows_arguments;
    context.method = function_.method;
    context.allows_super_call = function_.allows_super_call;
  } else {
    if (function.role >= FunctionRole::kMethod) context.method = &function;
    context.allows_super_call = function.role == FunctionRole::kDerivedConstructor;
  }
  return context;
}

Function* Parser::StartFunction(FunctionRole role, uint32_t start) {
  auto* function = Start<Function>(Kind::kFunction, start);
  function->role = role;
  return function;
}

Function* Parser::ParseFunctionKeywords() {
  Function* function = StartFunction(FunctionRole::kPlain, lexer_.start());
  function->is_async = lexer_.Accept(Word::kAsync);
  lexer_.Advance();
  function->is_generator = lexer_.Accept(Token::kStar);
  return function;
}

Node* Parser::ParseFunctionDeclaration() {
  auto* declaration = Start<FunctionDeclaration>(Kind::kFunctionDeclaration);
  Function* function = declaration->function = ParseFunctionKeywords();
  declaration->name = ParseBindingIdentifier();
  function->name = declaration->name->name;
  if (!ParseParametersAndBody(*function, typescript_)) declaration->kind = Kind::kEmpty;
  return Finish(declaration);
}

Node* Parser::ParseFunctionExpression() {
  Function* function = ParseFunctionKeywords();
  if (IsName(lexer_.token())) {
    const ScopedChange context(function_, ContextFor(*function));
    function->name = ParseBindingIdentifier()->name;
    function->binds_own_name = true;
  }
  ParseParametersAndBody(*function, /*body_is_optional=*/false);
  return function;
}

bool Parser::ParseParametersAndBody(Function& function, bool body_is_optional) {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  const ScopedChange context(function_, ContextFor(function));
  SkipTypeParameters();
  ParseParameters(function);
  if (typescript_ && lexer_.Accept(Token::kColon)) RequireType(types_.SkipReturnType());
  if (body_is_optional && !lexer_.At(Token::kLeftBrace)) {
    ExpectSemicolon();
    return false;
  }
  ParseFunctionBody(function);
  return true;
}

void Parser::ParseParameters(Function& function) {
  const ScopedChange in_parameters(function_.in_parameters, true);
  Expect(Token::kLeftParen);
  if (typescript_ && SkipThisParameter()) ExpectCommaOr(Token::kRightParen);
  while (!lexer_.Accept(Token::kRightParen)) {
    if (typescript_) RefuseParameterProperty();
    Node* parameter = ParseSpreadOr(&Parser::ParseBindingTarget);
    if (typescript_) lexer_.Accept(Token::kQuestion);
    SkipAnnotation();
    if (!parameter->Is(Kind::kSpread)) {
      parameter = ParseDefault(parameter);
    } else if (!lexer_.At(Token::kRightParen)) {
      lexer_.Unexpected("')' after the rest parameter");
    }
    function.parameters.Add(arena_, parameter);
    ExpectCommaOr(Token::kRightParen);
  }
}

void Parser::ParseFunctionBody(Function& function) {
  const ScopedChange context(expression_, {});
  function.body = ParseStatementsUntilBrace();
  Finish(&function);
  if (function.HasSimpleParameters()) return;
  for (const Node* statement : function.body) {
    if (!statement->Is(Kind::kExpression)) return;
    const Node& directive = *statement->As<Unary>().operand;
    if (!directive.Is(Kind::kString) || directive.parenthesized) return;
    if (lexer_.Slice(directive.start + 1, directive.end - 1) == "use strict") {
      SyntaxError(directive.start,
                  "A function with default, rest or destructured parameters cannot "
                  "say 'use strict'. Remove it: all code is strict.");
    }
  }
}

// Whether the current word modifies the member after it, rather than being a member's name.
bool Parser::AtModifier() {
  const Lexeme next = lexer_.Peek();
  const bool is_accessor = lexer_.At(Word::kGet) || lexer_.At(Word::kSet);
  if (next.follows_newline && !is_accessor && !lexer_.At(Token::kStatic)) return false;
  return CanStartPropertyKey(next.token) || (next.token == Token::kStar && !is_accessor);
}

Parser::MethodPrefix Parser::ParseMethodPrefix() {
  MethodPrefix prefix;
  if ((lexer_.At(Word::kGet) || lexer_.At(Word::kSet)) && AtModifier()) {
    prefix.kind = lexer_.At(Word::kGet) ? EntryKind::kGetter : EntryKind::kSetter;
    lexer_.Advance();
    return prefix;
  }
  prefix.is_async = lexer_.At(Word::kAsync) && AtModifier() && lexer_.Accept(Word::kAsync);
  prefix.is_generator = lexer_.Accept(Token::kStar);
  if (prefix.is_async || prefix.is_generator) prefix.kind = EntryKind::kMethod;
  return prefix;
}

// Null for a TypeScript signature.
Function* Parser::ParseMethod(MethodPrefix prefix, FunctionRole role, uint32_t start,
                              bool in_class) {
  Function* method = StartFunction(role, start);
  method->is_async = prefix.is_async;
  method->is_generator = prefix.is_generator;
  if (!ParseParametersAndBody(*method, typescript_ && in_class)) return nullptr;
  CheckAccessorParameters(prefix.kind, *method);
  return method;
}

// An async arrow function, a call of a function named `async`, or just that name.
Node* Parser::ParseAfterAsync(Identifier& async) {
  if (lexer_.current().follows_newline) return &async;
  if (lexer_.At(Token::kIdentifier) && lexer_.Peek().token == Token::kArrow) {
    Parenthesized parameters;
    parameters.elements.Add(arena_, ParseIdentifier());
    return ParseArrow(async.start, parameters, /*is_async=*/true);
  }
  if (typescript_ && lexer_.At(Token::kLess)) types_.TrySkipTypeArguments();
  if (!lexer_.At(Token::kLeftParen)) return &async;

  const Parenthesized list = ParseParenthesized();
  if (AtArrow(list, /*is_async=*/true)) return ParseArrow(async.start, list, /*is_async=*/true);
  auto* call = Start<Call>(Kind::kCall, async.start);
  call->callee = &async;
  call->arguments = list.elements;
  return Finish(call);
}

Parser::Parenthesized Parser::ParseParenthesized() {
  const ScopedChange context(expression_, {});
  const ScopedChange pattern_only(pattern_only_, {});
  lexer_.Advance();
  Parenthesized list;
  while (!lexer_.Accept(Token::kRightParen)) {
    Node* element = ParseSpreadOr(&Parser::ParseAssignmentOrPattern);
    if (typescript_ && (lexer_.At(Token::kQuestion) || lexer_.At(Token::kColon))) {
      list.has_types = true;
      element = ParseTypedArrowParameter(element);
    }
    list.elements.Add(arena_, element);
    list.has_trailing_comma = ExpectCommaOr(Token::kRightParen);
  }
  list.pattern_only = pattern_only_;
  return list;
}

Node* Parser::ParseParenthesizedOrArrow() {
  const uint32_t start = lexer_.start();
  const bool allows_arrow = arrow_may_start_at_ == start;
  const Parenthesized list = ParseParenthesized();
  if (!allows_arrow && lexer_.At(Token::kArrow)) {
    SyntaxError(start, "An arrow function cannot be an operand. Put it in parentheses.");
  }
  if (allows_arrow && AtArrow(list, /*is_async=*/false))
    return ParseArrow(start, list, /*is_async=*/false);

  RejectPatternOnlySyntax(list.pattern_only);
  const auto is_rest = [](const Node* element) { return element->Is(Kind::kSpread); };
  if (list.elements.empty() || list.has_trailing_comma || list.has_types ||
      std::any_of(list.elements.begin(), list.elements.end(), is_rest)) {
    MissingToken(Token::kArrow);
  }
  Node* expression = list.elements[0];
  if (list.elements.size() > 1) {
    auto* sequence = Start<Sequence>(Kind::kSequence, start);
    sequence->expressions = list.elements;
    expression = Finish(sequence);
  }
  expression->parenthesized = true;
  return expression;
}

// Whether `=>` follows the parentheses. If not, checks that they held expressions.
bool Parser::AtArrow(const Parenthesized& list, bool is_async) {
  if (lexer_.At(Token::kArrow)) return true;
  if (typescript_ && lexer_.At(Token::kColon) && SkipArrowReturnType(list, is_async)) return true;
  if (list.has_types) MissingToken(Token::kArrow);
  RejectPatternOnlySyntax(list.pattern_only);
  return false;
}

Node* Parser::ParseArrow(uint32_t start, const Parenthesized& parameters, bool is_async) {
  if (lexer_.current().follows_newline) {
    SyntaxError(lexer_.start(), "'=>' must be on the same line as the end of the parameters.");
  }
  if (function_.last_await_or_yield > start || (is_async && function_.last_await_as_name > start)) {
    SyntaxError(start, "The parameters of an arrow function cannot use 'await' or 'yield'.");
  }
  ToElementPatterns(parameters.elements, parameters.has_trailing_comma, PatternUse::kBinding);
  Function* arrow = StartFunction(FunctionRole::kArrow, start);
  arrow->is_async = is_async;
  arrow->parameters = parameters.elements;
  ParseArrowBody(*arrow);
  return arrow;
}

void Parser::ParseArrowBody(Function& function) {
  const ScopedChange context(function_, ContextFor(function));
  lexer_.Advance();
  if (lexer_.At(Token::kLeftBrace)) return ParseFunctionBody(function);
  function.body.Add(arena_, Wrap(Kind::kReturn, ParseAssignment()));
  Finish(&function);
}

}  // namespace sandglass::sandscript
