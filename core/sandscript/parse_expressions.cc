// Operators, from the loosest to the tightest.

#include <utility>

#include "core/sandscript/parser.h"

namespace sandglass::sandscript {
namespace {

bool IsPrivateMember(const Node& node) {
  if (node.Is(Kind::kOptionalChain)) return IsPrivateMember(*node.As<Unary>().operand);
  return node.Is(Kind::kMember) && node.As<Member>().key->Is(Kind::kPrivateName);
}

void CheckOperands(const Binary& node) {
  const auto mixes = [&](const Node& operand) {
    return operand.Is(Kind::kLogical) && !operand.parenthesized &&
           (operand.op == Token::kCoalesce) != (node.op == Token::kCoalesce);
  };
  if (node.Is(Kind::kLogical) && (mixes(*node.left) || mixes(*node.right))) {
    SyntaxError(node.operator_start,
                "'??"
                "' cannot be mixed with '||' or '&&'. Add parentheses.");
  }
  if (node.op == Token::kStarStar && !node.left->parenthesized &&
      (node.left->Is(Kind::kUnary) || node.left->Is(Kind::kAwait))) {
    SyntaxError(node.left->start, "A unary operator before '**' is ambiguous. Add parentheses.");
  }
}

bool EndsYield(const Lexeme& next) {
  switch (next.token) {
    case Token::kRightParen:
    case Token::kRightBracket:
    case Token::kRightBrace:
    case Token::kComma:
    case Token::kSemicolon:
    case Token::kColon:
    case Token::kIn:
    case Token::kEnd:
      return true;
    default:
      return next.follows_newline;
  }
}

}  // namespace

Node* Parser::ParseExpression() {
  return ParseSequence(ParseAssignment());
}

Node* Parser::ParseSequence(Node* first) {
  if (!lexer_.At(Token::kComma)) return first;
  auto* sequence = Start<Sequence>(Kind::kSequence, first->start);
  sequence->expressions.Add(arena_, first);
  while (lexer_.Accept(Token::kComma)) sequence->expressions.Add(arena_, ParseAssignment());
  return Finish(sequence);
}

Node* Parser::ParseBracketedExpression(Token closer) {
  const ScopedChange context(expression_, {});
  Node* expression = ParseExpression();
  Expect(closer);
  return expression;
}

Node* Parser::ParseAssignment() {
  const ScopedChange pattern_only(pattern_only_, {});
  Node* expression = ParseAssignmentOrPattern();
  RejectPatternOnlySyntax(pattern_only_);
  return expression;
}

void Parser::RejectPatternOnlySyntax(const PatternOnlySyntax& syntax) {
  if (syntax.message != nullptr) SyntaxError(syntax.offset, syntax.message);
}

Node* Parser::ParseAssignmentOrPattern() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  if (lexer_.At(Token::kYield)) return ParseYield();
  const PatternOnlySyntax earlier = std::exchange(pattern_only_, {});
  arrow_may_start_at_ = lexer_.start();
  Node* expression = ParseBinary(1);
  if (!IsBareLiteral(*expression) || lexer_.At(Token::kQuestion)) {
    RejectPatternOnlySyntax(pattern_only_);
  }
  if (lexer_.At(Token::kAssign) || lexer_.At(Token::kCompoundAssign)) {
    pattern_only_ = {};
    expression = ParseAssignmentTail(expression);
  } else if (lexer_.At(Token::kQuestion) && !IsBareArrow(*expression) && !AtOptionalMark()) {
    expression = ParseConditional(expression);
  }
  if (earlier.message != nullptr) pattern_only_ = earlier;
  return expression;
}

Node* Parser::ParseAssignmentTail(Node* target) {
  auto* assignment = Start<Binary>(Kind::kAssign, target->start);
  if (lexer_.At(Token::kAssign)) {
    assignment->op = Token::kAssign;
    ToPattern(*target, PatternUse::kAssignment);
  } else {
    assignment->op = lexer_.current().compound;
    CheckAssignable(*target);
  }
  assignment->operator_start = lexer_.start();
  lexer_.Advance();
  assignment->left = target;
  assignment->right = ParseAssignment();
  return Finish(assignment);
}

Node* Parser::ParseYield() {
  auto* yield = Start<Unary>(Kind::kYield);
  if (!function_.function->is_generator || function_.in_parameters) {
    SyntaxError(yield->start, "'yield' is only valid in the body of a generator (function*).");
  }
  function_.last_await_or_yield = yield->start + 1;
  lexer_.Advance();
  if (EndsYield(lexer_.current())) return Finish(yield);
  if (lexer_.Accept(Token::kStar)) yield->op = Token::kStar;
  yield->operand = ParseAssignment();
  return Finish(yield);
}

Node* Parser::ParseConditional(Node* test) {
  auto* conditional = Start<Conditional>(Kind::kConditional, test->start);
  conditional->test = test;
  lexer_.Advance();
  {
    const ScopedChange context(expression_, {.before_colon = true});
    conditional->consequent = ParseAssignment();
  }
  Expect(Token::kColon);
  conditional->alternate = ParseAssignment();
  return Finish(conditional);
}

Node* Parser::ParseBinary(int min_precedence) {
  Node* left =
      lexer_.At(Token::kPrivateName) ? ParsePrivateNameBeforeIn(min_precedence) : ParseUnary();
  if (IsBareArrow(*left)) return left;
  for (;;) {
    if (typescript_ && min_precedence <= Precedence(Token::kLess) && SkipTypeAssertion()) continue;
    const Token op = lexer_.token();
    const int precedence = Precedence(op);
    if (precedence < min_precedence || (op == Token::kIn && !expression_.allows_in)) return left;

    const NestingLevel level(depth_, kMaxNesting, lexer_.start());
    auto* binary = Start<Binary>(IsLogical(op) ? Kind::kLogical : Kind::kBinary, left->start);
    binary->op = op;
    binary->operator_start = lexer_.start();
    lexer_.Advance();
    binary->left = left;
    binary->right = ParseBinary(op == Token::kStarStar ? precedence : precedence + 1);
    CheckOperands(*binary);
    left = Finish(binary);
  }
}

Node* Parser::ParsePrivateNameBeforeIn(int min_precedence) {
  Node* name = ParseName(Kind::kPrivateName);
  if (!lexer_.At(Token::kIn) || !expression_.allows_in || min_precedence > Precedence(Token::kIn)) {
    SyntaxError(name->start, "A private name must follow a '.' or come before 'in'.");
  }
  return name;
}

Node* Parser::ParseUnary() {
  switch (lexer_.token()) {
    case Token::kNot:
    case Token::kBitNot:
    case Token::kPlus:
    case Token::kMinus:
    case Token::kTypeof:
    case Token::kVoid:
    case Token::kDelete:
      return ParsePrefixOperator(Kind::kUnary);
    case Token::kIncrement:
    case Token::kDecrement:
      return ParsePrefixOperator(Kind::kUpdate);
    default:
      break;
  }
  if (lexer_.At(Word::kAwait) && function_.function->is_async) {
    if (function_.in_parameters) SyntaxError(lexer_.start(), "Parameters cannot use 'await'.");
    function_.last_await_or_yield = lexer_.start() + 1;
    return ParsePrefixOperator(Kind::kAwait);
  }
  if (typescript_ && lexer_.At(Token::kLess)) {
    // A generic arrow function, or `<T>value`.
    const NestingLevel level(depth_, kMaxNesting, lexer_.start());
    const bool allows_arrow = arrow_may_start_at_ == lexer_.start();
    SkipTypeParameters();
    if (allows_arrow) arrow_may_start_at_ = lexer_.start();
    return ParseUnary();
  }

  Node* operand = ParsePrimary();
  if (IsBareArrow(*operand)) return operand;
  operand = ParseSuffixes(operand, /*allow_calls=*/true);
  const Token op = lexer_.token();
  if ((op != Token::kIncrement && op != Token::kDecrement) || lexer_.current().follows_newline) {
    return operand;
  }
  CheckAssignable(*operand);
  lexer_.Advance();
  Unary* update = Wrap(Kind::kUpdate, operand);
  update->op = op;
  update->is_postfix = true;
  return update;
}

Node* Parser::ParsePrefixOperator(Kind kind) {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  auto* unary = Start<Unary>(kind);
  unary->op = lexer_.token();
  lexer_.Advance();
  const Node& operand = *(unary->operand = ParseUnary());
  if (kind == Kind::kUpdate) CheckAssignable(operand);
  if (unary->op == Token::kDelete && (operand.Is(Kind::kIdentifier) || IsPrivateMember(operand))) {
    SyntaxError(unary->start, "'delete' removes a property, not a variable or a private field.");
  }
  return Finish(unary);
}

Node* Parser::ParseSuffixes(Node* expression, bool allow_calls) {
  bool in_optional_chain = false;
  for (;;) {
    if (lexer_.At(Token::kDot) || lexer_.At(Token::kLeftBracket)) {
      expression = ParseMember(expression, /*is_optional=*/false);
    } else if (lexer_.At(Token::kLeftParen) && allow_calls) {
      expression = ParseCall(expression);
    } else if (lexer_.At(Token::kQuestionDot)) {
      if (!allow_calls) SyntaxError(lexer_.start(), "'new' cannot be used with '?.'.");
      in_optional_chain = true;
      lexer_.Advance();
      SkipTypeParameters();
      if (lexer_.At(Token::kLeftParen)) {
        expression = ParseCall(expression);
        expression->As<Call>().is_optional = true;
      } else {
        expression = ParseMember(expression, /*is_optional=*/true);
      }
    } else if (lexer_.At(Token::kBacktick)) {
      if (in_optional_chain) SyntaxError(lexer_.start(), "A template's tag cannot use '?.'.");
      expression = ParseTaggedTemplate(expression);
    } else if (!typescript_ || !SkipTypeSuffix()) {
      return in_optional_chain ? Wrap(Kind::kOptionalChain, expression) : expression;
    }
  }
}

Node* Parser::ParseMember(Node* object, bool is_optional) {
  auto* member = Start<Member>(Kind::kMember, object->start);
  member->object = object;
  member->is_optional = is_optional;
  const bool has_dot = !is_optional && lexer_.Accept(Token::kDot);
  if (IsName(lexer_.token())) {
    member->key = ParseText(Kind::kString);
  } else if (lexer_.At(Token::kPrivateName) && !object->Is(Kind::kSuper)) {
    member->key = ParseName(Kind::kPrivateName);
  } else if (!has_dot && lexer_.Accept(Token::kLeftBracket)) {
    member->key = ParseBracketedExpression(Token::kRightBracket);
  } else {
    lexer_.Unexpected("a property name");
  }
  return Finish(member);
}

Call* Parser::ParseCall(Node* callee) {
  auto* call = Start<Call>(Kind::kCall, callee->start);
  call->callee = callee;
  call->arguments = ParseArguments();
  return Finish(call);
}

List<Node*> Parser::ParseArguments() {
  const ScopedChange context(expression_, {});
  lexer_.Advance();
  List<Node*> arguments;
  while (!lexer_.Accept(Token::kRightParen)) {
    arguments.Add(arena_, ParseSpreadOr(&Parser::ParseAssignment));
    ExpectCommaOr(Token::kRightParen);
  }
  return arguments;
}

// What `parse` reads, with or without a `...` before it.
Node* Parser::ParseSpreadOr(Node* (Parser::*parse)()) {
  if (!lexer_.At(Token::kEllipsis)) return (this->*parse)();
  auto* spread = Start<Unary>(Kind::kSpread);
  lexer_.Advance();
  spread->operand = (this->*parse)();
  return Finish(spread);
}

Node* Parser::ParseNew() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  const uint32_t start = lexer_.start();
  lexer_.Advance();
  if (lexer_.Accept(Token::kDot)) {
    if (!lexer_.Accept(Word::kTarget)) lexer_.Unexpected("'target'");
    auto* target = Start<Identifier>(Kind::kImplicit, start);
    target->name = names_.Intern("new.target");
    return Finish(target);
  }
  auto* construction = Start<Call>(Kind::kNew, start);
  construction->callee = ParseSuffixes(ParsePrimary(), /*allow_calls=*/false);
  if (construction->callee->Is(Kind::kSuper)) SyntaxError(start, "'super' cannot follow 'new'.");
  if (lexer_.At(Token::kLeftParen)) construction->arguments = ParseArguments();
  return Finish(construction);
}

Node* Parser::ParseSuper() {
  auto* super = Start<Super>(Kind::kSuper);
  lexer_.Advance();
  if (lexer_.At(Token::kLeftParen)) {
    if (!function_.allows_super_call) {
      SyntaxError(super->start, "super() is only valid in the constructor of a derived class.");
    }
  } else if (!lexer_.At(Token::kDot) && !lexer_.At(Token::kLeftBracket)) {
    lexer_.Unexpected("'(', '.' or '[' after 'super'");
  } else if (function_.method == nullptr) {
    SyntaxError(super->start, "'super' is only valid in a method.");
  } else {
    function_.method->uses_super = true;
  }
  return Finish(super);
}

}  // namespace sandglass::sandscript
