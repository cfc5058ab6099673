#include "core/safescript/expression_parser.h"

#include <algorithm>
#include <string>

#include "core/safescript/limits.h"
#include "core/vm/number_text.h"

namespace sandglass::safescript {
namespace {

using Kind = Expression::Kind;

struct InfixOperator {
  TokenKind token;
  Operator op;
  int precedence;
};

// In the order of TokenKind.
constexpr InfixOperator kInfixOperators[] = {
    {TokenKind::kPlus, Operator::kAdd, 3},
    {TokenKind::kMinus, Operator::kSubtract, 3},
    {TokenKind::kStar, Operator::kMultiply, 4},
    {TokenKind::kSlash, Operator::kDivide, 4},
    {TokenKind::kPercent, Operator::kRemainder, 4},
    {TokenKind::kEqual, Operator::kEqual, 1},
    {TokenKind::kNotEqual, Operator::kNotEqual, 1},
    {TokenKind::kLess, Operator::kLess, 2},
    {TokenKind::kGreater, Operator::kGreater, 2},
    {TokenKind::kLessOrEqual, Operator::kLessOrEqual, 2},
    {TokenKind::kGreaterOrEqual, Operator::kGreaterOrEqual, 2},
};

const InfixOperator* FindInfixOperator(TokenKind token) {
  const size_t index = static_cast<size_t>(token) - static_cast<size_t>(kInfixOperators[0].token);
  return index < std::size(kInfixOperators) ? &kInfixOperators[index] : nullptr;
}

constexpr std::pair<std::string_view, Type::Kind> kPrimitiveTypes[] = {
    {"string", Type::Kind::kString},
    {"number", Type::Kind::kNumber},
    {"boolean", Type::Kind::kBoolean},
};

}  // namespace

ExpressionParser::Nesting::Nesting(ExpressionParser& parser) : parser_(parser) {
  parser.CheckDepth(++parser.depth_, parser.tokens_.offset());
}

Expression* ExpressionParser::ParseExpression() {
  const Nesting nesting(*this);
  Expression* condition = ParseBinary(1);
  const uint32_t offset = tokens_.offset();
  if (!tokens_.Accept(TokenKind::kQuestion)) return condition;
  Expression* if_true = ParseExpression();
  tokens_.Expect(TokenKind::kColon, "the `:` of this `?`");
  Expression* if_false = ParseExpression();
  return New(Kind::kConditional, offset,
             {{.value = condition}, {.value = if_true}, {.value = if_false}});
}

Expression* ExpressionParser::ParseBinary(int lowest_precedence) {
  Expression* left = ParseUnary();
  for (;;) {
    const InfixOperator* infix = FindInfixOperator(tokens_.current().kind);
    if (infix == nullptr || infix->precedence < lowest_precedence) return left;
    const uint32_t offset = tokens_.Take().begin;
    const Nesting nesting(*this);
    Expression* right = ParseBinary(infix->precedence + 1);
    left = New(Kind::kBinary, offset, {{.value = left}, {.value = right}});
    left->op = infix->op;
  }
}

Expression* ExpressionParser::ParseUnary() {
  if (!tokens_.At(TokenKind::kMinus) && !tokens_.At(TokenKind::kBang)) {
    return ParsePostfix(ParsePrimary());
  }
  const Nesting nesting(*this);
  const Token sign = tokens_.Take();
  Expression* unary = New(Kind::kUnary, sign.begin, {{.value = ParseUnary()}});
  unary->op = sign.kind == TokenKind::kMinus ? Operator::kNegate : Operator::kNot;
  if (unary->op == Operator::kNot) module_.ambiguous = true;
  return unary;
}

Expression* ExpressionParser::ParsePostfix(Expression* base) {
  for (;;) {
    const uint32_t offset = tokens_.offset();
    if (tokens_.Accept(TokenKind::kDot)) {
      const Token field = tokens_.ExpectWord("a field's name");
      base = New(Kind::kField, field.begin, {{.value = base}});
      base->text = field.text;
      if (tokens_.At(TokenKind::kLeftParen)) base = ParseArguments(AsDottedName(*base));
    } else if (tokens_.Accept(TokenKind::kLeftBracket)) {
      base = New(Kind::kIndex, offset, {{.value = base}, {.value = ParseExpression()}});
      tokens_.Expect(TokenKind::kRightBracket, "`]`");
    } else {
      return base;
    }
  }
}

// `Crm.find` before a `(` is one name, which only a custom op can have.
Expression* ExpressionParser::AsDottedName(const Expression& path) {
  std::vector<TextId> fields;
  const Expression* root = &path;
  for (; root->kind == Kind::kField; root = &root->operand(0)) fields.push_back(root->text);
  if (root->kind != Kind::kName) {
    RefuseSyntax(path.offset, "Safescript has no methods: pass the value to an op or a function");
  }
  std::string dotted(texts_[root->text]);
  for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
    dotted.append(".").append(texts_[*field]);
  }
  return NewName({.begin = root->offset, .text = texts_.InternCopy(dotted)});
}

Expression* ExpressionParser::ParsePrimary() {
  switch (tokens_.current().kind) {
    case TokenKind::kName:
      return ParseNamed();
    case TokenKind::kLeftBracket:
      return ParseArray();
    case TokenKind::kLeftBrace:
      return ParseRecord();
    case TokenKind::kMap:
      return ParseCollection(Kind::kMap);
    case TokenKind::kFilter:
      return ParseCollection(Kind::kFilter);
    case TokenKind::kReduce:
      return ParseCollection(Kind::kReduce);
    case TokenKind::kLeftParen: {
      tokens_.Take();
      Expression* inner = ParseExpression();
      tokens_.Expect(TokenKind::kRightParen, "`)`");
      return inner;
    }
    default:
      return ParseLiteral();
  }
}

Expression* ExpressionParser::ParseLiteral() {
  const Token token = tokens_.current();
  Expression* literal = New(Kind::kString, token.begin);
  if (token.kind == TokenKind::kString) {
    literal->text = token.text;
  } else if (token.kind == TokenKind::kNumber) {
    literal->kind = Kind::kNumber;
    literal->number = ParseDecimalPrefix(StringView::Latin1(tokens_.Spelling(token))).value;
  } else if (token.kind == TokenKind::kTrue || token.kind == TokenKind::kFalse) {
    literal->kind = Kind::kBoolean;
    literal->number = token.kind == TokenKind::kTrue ? 1 : 0;
  } else {
    tokens_.RefuseUnexpected("a value");
  }
  tokens_.Take();
  return literal;
}

Expression* ExpressionParser::ParseArray() {
  const uint32_t offset = tokens_.Take().begin;
  const size_t mark = parts_.size();
  ParseList(TokenKind::kRightBracket, "`,` or `]`",
            [this] { parts_.push_back({.value = ParseExpression()}); });
  return New(Kind::kArray, offset, PopFrom(parts_, mark));
}

Token ExpressionParser::ParseKey() {
  return tokens_.At(TokenKind::kString) ? tokens_.Take() : tokens_.ExpectWord("a field's name");
}

Expression* ExpressionParser::ParseRecord() {
  const uint32_t offset = tokens_.Expect(TokenKind::kLeftBrace, "`{`").begin;
  const size_t mark = parts_.size();
  ParseList(TokenKind::kRightBrace, "`,` or `}`", [this] {
    const Token key = ParseKey();
    Expression* value = tokens_.Accept(TokenKind::kColon) ? ParseExpression() : NewName(key);
    parts_.push_back({key.text, value});
  });
  return New(Kind::kRecord, offset, PopFrom(parts_, mark));
}

Expression* ExpressionParser::ParseCollection(Kind kind) {
  const uint32_t offset = tokens_.Take().begin;
  tokens_.Expect(TokenKind::kLeftParen, "`(`");
  Expression* function = ParseExpression();
  const size_t mark = parts_.size();
  for (int operands = kind == Kind::kReduce ? 2 : 1; operands > 0; --operands) {
    if (tokens_.At(TokenKind::kArrow)) {
      RefuseSyntax(tokens_.offset(),
                   "Safescript has no lambdas: define a function at top level, and pass its name");
    }
    tokens_.Expect(TokenKind::kComma,
                   operands == 2 ? "`,` and the initial value" : "`,` and the array");
    parts_.push_back({.value = ParseExpression()});
  }
  tokens_.Accept(TokenKind::kComma);
  tokens_.Expect(TokenKind::kRightParen, "`)`");
  return New(kind, offset, PopFrom(parts_, mark), function);
}

Expression* ExpressionParser::ParseNamed() {
  const bool is_override = tokens_.AtName("override");
  const Token name = tokens_.Take();
  const bool called = tokens_.At(TokenKind::kLeftParen);
  Expression* named = is_override && called ? ParseOverride(name.begin) : NewName(name);
  return tokens_.At(TokenKind::kLeftParen) ? ParseArguments(named) : named;
}

Expression* ExpressionParser::ParseOverride(uint32_t offset) {
  tokens_.Take();
  Expression* target = NewName(tokens_.Expect(TokenKind::kName, "the name of a function"));
  tokens_.Expect(TokenKind::kComma, "`,`");
  tokens_.Expect(TokenKind::kLeftBrace, "`{` and the replacements");
  const size_t mark = parts_.size();
  ParseList(TokenKind::kRightBrace, "`,` or `}`", [this] {
    const Token key = ParseKey();
    tokens_.Expect(TokenKind::kColon, "`:` and the replacement");
    parts_.push_back({key.text, NewName(tokens_.Expect(TokenKind::kName, "a function's name"))});
  });
  if (parts_.size() == mark) RefuseSyntax(offset, "`override` needs at least one replacement");
  tokens_.Accept(TokenKind::kComma);
  tokens_.Expect(TokenKind::kRightParen, "`)`");
  return New(Kind::kOverride, offset, PopFrom(parts_, mark), target);
}

Expression* ExpressionParser::ParseArguments(Expression* function) {
  tokens_.Take();
  const bool opens_with_brace = tokens_.At(TokenKind::kLeftBrace);
  const size_t mark = parts_.size();
  ParseList(TokenKind::kRightParen, "`,` or `)`",
            [this] { parts_.push_back({.value = ParseExpression()}); });
  const std::span<Part> arguments = PopFrom(parts_, mark);
  const bool named =
      opens_with_brace && arguments.size() == 1 && arguments[0].value->kind == Kind::kRecord;
  Expression* call =
      New(Kind::kCall, function->offset, named ? arguments[0].value->parts : arguments, function);
  call->named_arguments = named;
  return call;
}

Type* ExpressionParser::ParseType() {
  const Nesting nesting(*this);
  Type* type = arena_.New<Type>();
  if (tokens_.Accept(TokenKind::kLeftBrace)) {
    const size_t mark = fields_.size();
    ParseList(TokenKind::kRightBrace, "`,` or `}`", [this] {
      const TextId name = tokens_.ExpectWord("a field's name").text;
      tokens_.Expect(TokenKind::kColon, "`:` and the field's type");
      fields_.push_back({name, ParseType()});
    });
    *type = {.kind = Type::Kind::kRecord, .fields = PopFrom(fields_, mark)};
    for (const Type::Field& field : type->fields) {
      type->height = std::max(type->height, field.type->height + 1);
    }
  } else {
    for (const auto& [name, kind] : kPrimitiveTypes) {
      if (tokens_.AtName(name)) type->kind = kind;
    }
    if (type->kind == Type::Kind::kUnknown) {
      tokens_.RefuseUnexpected("a type: string, number, boolean, {field: T} or T[]");
    }
    tokens_.Take();
  }
  while (tokens_.Accept(TokenKind::kLeftBracket)) {
    tokens_.Expect(TokenKind::kRightBracket, "`]`");
    type = arena_.New<Type>(Type{Type::Kind::kArray, type->height + 1, type});
  }
  CheckDepth(type->height, tokens_.offset());
  return type;
}

Expression* ExpressionParser::New(Kind kind, uint32_t offset, std::span<Part> parts,
                                  Expression* function) {
  auto* expression = arena_.New<Expression>(kind, offset, parts, function);
  CheckDepth(expression->height, offset);
  return expression;
}

Expression* ExpressionParser::New(Kind kind, uint32_t offset, std::initializer_list<Part> parts) {
  return New(kind, offset, arena_.Copy(std::span<const Part>(parts.begin(), parts.size())));
}

Expression* ExpressionParser::NewName(const Token& token) {
  Expression* name = New(Kind::kName, token.begin);
  name->text = token.text;
  return name;
}

void ExpressionParser::CheckDepth(uint32_t depth, uint32_t offset) const {
  if (depth <= kMaxNesting) return;
  Refuse(module_.file, offset, ErrorCode::kLimit,
         "This nests more than " + std::to_string(kMaxNesting) +
             " levels deep: give its parts names, and build it in steps");
}

void ExpressionParser::RefuseSyntax(uint32_t offset, std::string message) const {
  Refuse(module_.file, offset, ErrorCode::kSyntax, std::move(message));
}

}  // namespace sandglass::safescript
