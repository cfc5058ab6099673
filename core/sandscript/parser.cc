// The program as a whole, and the steps that every part of the grammar uses.

#include "core/sandscript/parser.h"

#include <string>

namespace sandglass::sandscript {
namespace {

bool IsAnonymousFunctionStatement(const Node& statement) {
  if (!statement.Is(Kind::kExpression)) return false;
  const Node& expression = *statement.As<Unary>().operand;
  return expression.Is(Kind::kFunction) && expression.As<Function>().name == nullptr;
}

}  // namespace

Parser::Parser(const SourceCode& code, Arena& arena, NameTable& names)
    : arena_(arena),
      names_(names),
      lexer_(code, arena, names),
      typescript_(code.typescript),
      label_searches_(code.text.size()) {}

Function* Parser::ParseProgram(bool call_bare_function) {
  Function* program = StartFunction(FunctionRole::kProgram, lexer_.start());
  program->is_async = true;
  function_ = ContextFor(*program);
  List<Node*>& body = program->body;
  const Node* unnamed = nullptr;
  while (!lexer_.At(Token::kEnd)) {
    Node* statement = nullptr;
    if (call_bare_function && body.empty() && AtAnonymousFunction()) {
      unnamed = statement = Wrap(Kind::kExpression, ParseFunctionExpression());
    } else {
      statement = ParseStatementOrDeclaration();
    }
    if (!statement->Is(Kind::kEmpty)) body.Add(arena_, statement);
    if (unnamed != nullptr && body.size() > 1) {
      SyntaxError(unnamed->start, "A function needs a name here, unless it is the whole program.");
    }
  }
  if (call_bare_function && body.size() == 1 && IsAnonymousFunctionStatement(*body[0])) {
    Node*& function = body[0]->As<Unary>().operand;
    function = CallWithArguments(function);
  }
  if (!body.empty() && body.back()->Is(Kind::kExpression)) body.back()->kind = Kind::kReturn;
  return Finish(program);
}

Node* Parser::CallWithArguments(Node* function) {
  auto* call = Start<Call>(Kind::kCall, function->start);
  call->callee = function;
  call->arguments.Add(arena_, Implicit(names_.Intern("args"), function->start));
  return Finish(call);
}

bool Parser::AtAnonymousFunction() {
  if (!lexer_.At(Token::kFunction) && !AtAsyncFunction()) return false;
  const Lexeme first = lexer_.current();
  lexer_.Accept(Word::kAsync);
  lexer_.Advance();
  lexer_.Accept(Token::kStar);
  const bool is_anonymous = !IsName(lexer_.token());
  lexer_.Rewind(first);
  return is_anonymous;
}

bool Parser::AtAsyncFunction() {
  return lexer_.At(Word::kAsync) && NextIsOnSameLine(Token::kFunction);
}

bool Parser::NextIsOnSameLine(Token token) {
  const Lexeme next = lexer_.Peek();
  return next.token == token && !next.follows_newline;
}

Unary* Parser::Wrap(Kind kind, Node* operand) {
  auto* node = Start<Unary>(kind, operand->start);
  node->operand = operand;
  return Finish(node);
}

void Parser::MissingToken(Token token) {
  lexer_.Unexpected("'" + std::string(TokenText(token)) + "'");
}

bool Parser::ExpectCommaOr(Token closer) {
  if (lexer_.Accept(Token::kComma)) return true;
  if (!lexer_.At(closer)) lexer_.Unexpected("',' or '" + std::string(TokenText(closer)) + "'");
  return false;
}

bool Parser::AtEndOfStatement() const {
  return lexer_.At(Token::kSemicolon) || lexer_.At(Token::kRightBrace) || lexer_.At(Token::kEnd) ||
         lexer_.current().follows_newline;
}

void Parser::ExpectSemicolon() {
  if (!AtEndOfStatement()) lexer_.Unexpected("';' or an operator");
  lexer_.Accept(Token::kSemicolon);
}

}  // namespace sandglass::sandscript
