#include "core/sandscript/parser.h"

namespace sandglass::sandscript {

List<Node*> Parser::ParseStatementsUntilBrace() {
  const uint32_t opening = lexer_.start();
  Expect(Token::kLeftBrace);
  List<Node*> statements;
  while (!lexer_.Accept(Token::kRightBrace)) {
    if (lexer_.At(Token::kEnd)) SyntaxError(opening, "This '{' is never closed. Add a '}'.");
    statements.Add(arena_, ParseStatementOrDeclaration());
  }
  return statements;
}

Node* Parser::ParseStatementOrDeclaration() {
  if (typescript_) {
    if (Node* statement = ParseTypeScriptStatement()) return statement;
  }
  if (lexer_.At(Token::kFunction) || AtAsyncFunction()) return ParseFunctionDeclaration();
  if (lexer_.At(Token::kClass)) return ParseClassDeclaration();
  if (!lexer_.At(Token::kLet) && !lexer_.At(Token::kConst)) return ParseStatement();
  Declaration* declaration = ParseDeclaration();
  ExpectSemicolon();
  CheckInitializers(*declaration);
  return Finish(declaration);
}

Node* Parser::ParseStatement() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  switch (lexer_.token()) {
    case Token::kLeftBrace:
      return ParseBlock();
    case Token::kSemicolon:
      return ParseToken(Kind::kEmpty);
    case Token::kIf:
      return ParseIf();
    case Token::kFor:
      return ParseFor();
    case Token::kWhile:
      return ParseWhile();
    case Token::kDo:
      return ParseDoWhile();
    case Token::kBreak:
    case Token::kContinue:
      return ParseJump();
    case Token::kReturn:
      return ParseReturn();
    case Token::kThrow:
      return ParseThrow();
    case Token::kSwitch:
      return ParseSwitch();
    case Token::kTry:
      return ParseTry();
    case Token::kVar: {
      Declaration* declaration = ParseDeclaration();
      ExpectSemicolon();
      CheckInitializers(*declaration);
      return Finish(declaration);
    }
    case Token::kDebugger: {
      Node* statement = ParseToken(Kind::kEmpty);
      ExpectSemicolon();
      return statement;
    }
    case Token::kWith:
      Unsupported(lexer_.start(), "'with' is not supported. Name the object, or destructure it.");
    case Token::kExport:
      Unsupported(lexer_.start(), "'export' is not supported. Give the result with 'return'.");
    default:
      return ParseExpressionOrLabelled();
  }
}

Node* Parser::ParseExpressionOrLabelled() {
  if (lexer_.At(Token::kFunction) || lexer_.At(Token::kClass) || lexer_.At(Token::kLet) ||
      lexer_.At(Token::kConst) || AtAsyncFunction()) {
    SyntaxError(lexer_.start(), "A declaration cannot stand alone here. Put it in braces.");
  }
  auto* statement = Start<Unary>(Kind::kExpression);
  Node* expression = statement->operand = ParseExpression();
  if (expression->Is(Kind::kIdentifier) && !expression->parenthesized) {
    auto& name = expression->As<Identifier>();
    if (lexer_.Accept(Token::kColon)) return ParseLabelled(name);
    if (name.name->word == Word::kUsing && lexer_.At(Token::kIdentifier) && !AtEndOfStatement()) {
      Unsupported(name.start, "'using' is not supported. Write const, and try ... finally.");
    }
  }
  ExpectSemicolon();
  return Finish(statement);
}

Node* Parser::ParseLabelled(Identifier& name) {
  for (Label* outer = function_.labels; outer != nullptr; outer = outer->outer) {
    label_searches_.Step(name.start);
    if (outer->name == name.name) {
      SyntaxError(name.start, {"The label '", name.name->text, "' is already in use."});
    }
    if (outer->body_start == name.start) outer->body_start = lexer_.start();
  }
  Label label{.name = name.name, .outer = function_.labels, .body_start = lexer_.start()};
  const ScopedChange labels(function_.labels, &label);
  auto* statement = Start<Labelled>(Kind::kLabelled, name.start);
  statement->label = name.name;
  statement->body = ParseStatement();
  return Finish(statement);
}

Block* Parser::ParseBlock() {
  auto* block = Start<Block>(Kind::kBlock);
  block->statements = ParseStatementsUntilBrace();
  return Finish(block);
}

Declaration* Parser::ParseDeclaration() {
  auto* declaration = Start<Declaration>(Kind::kDeclaration);
  declaration->op = lexer_.token();
  lexer_.Advance();
  do {
    Declarator declarator{.target = ParseBindingTarget()};
    if (typescript_ && !lexer_.current().follows_newline) lexer_.Accept(Token::kNot);
    SkipAnnotation();
    if (lexer_.Accept(Token::kAssign)) declarator.initializer = ParseAssignment();
    if (declaration->op == Token::kVar) {
      ForEachBoundName(declarator.target, [&](Identifier& name) {
        function_.function->hoisted_variables.Add(arena_, &name);
      });
    }
    declaration->declarators.Add(arena_, declarator);
  } while (lexer_.Accept(Token::kComma));
  return Finish(declaration);
}

void Parser::CheckInitializers(const Declaration& declaration) {
  for (const Declarator& declarator : declaration.declarators) {
    if (declarator.initializer != nullptr) continue;
    if (declaration.op == Token::kConst || !declarator.target->Is(Kind::kIdentifier)) {
      SyntaxError(declarator.target->start, "This declaration needs a value. Add '= ...'.");
    }
  }
}

Node* Parser::ParseCondition() {
  Expect(Token::kLeftParen);
  return ParseBracketedExpression(Token::kRightParen);
}

Node* Parser::ParseIf() {
  auto* statement = Start<If>(Kind::kIf);
  while (lexer_.Accept(Token::kIf)) {
    Node* test = ParseCondition();
    statement->branches.Add(arena_, {test, ParseStatement()});
    if (!lexer_.Accept(Token::kElse)) return Finish(statement);
  }
  statement->otherwise = ParseStatement();
  return Finish(statement);
}

Node* Parser::ParseLoopBody(uint32_t loop_start) {
  for (Label* label = function_.labels; label != nullptr; label = label->outer) {
    label_searches_.Step(loop_start);
    if (label->body_start == loop_start) label->is_loop = true;
  }
  const ScopedChange allows_break(function_.allows_break, true);
  const ScopedChange allows_continue(function_.allows_continue, true);
  return ParseStatement();
}

Node* Parser::ParseWhile() {
  auto* loop = Start<Loop>(Kind::kFor);
  lexer_.Advance();
  loop->test = ParseCondition();
  loop->body = ParseLoopBody(loop->start);
  return Finish(loop);
}

Node* Parser::ParseDoWhile() {
  auto* loop = Start<Loop>(Kind::kDoWhile);
  lexer_.Advance();
  loop->body = ParseLoopBody(loop->start);
  Expect(Token::kWhile);
  loop->test = ParseCondition();
  lexer_.Accept(Token::kSemicolon);
  return Finish(loop);
}

Node* Parser::ParseFor() {
  const uint32_t start = lexer_.start();
  lexer_.Advance();
  const bool is_await = lexer_.Accept(Word::kAwait);
  if (is_await && !function_.function->is_async) {
    SyntaxError(start, "'for await' is only valid in an async function. Mark this one async.");
  }
  Expect(Token::kLeftParen);
  Node* head = lexer_.At(Token::kSemicolon) ? nullptr : ParseForHead(is_await);
  if (is_await && !lexer_.At(Word::kOf)) lexer_.Unexpected("'of'");
  if (lexer_.At(Word::kOf) || lexer_.At(Token::kIn)) return ParseForEach(start, head, is_await);

  auto* loop = Start<Loop>(Kind::kFor, start);
  const bool declares = head != nullptr && head->Is(Kind::kDeclaration);
  loop->initializer = head == nullptr || declares ? head : Wrap(Kind::kExpression, head);
  Expect(Token::kSemicolon);
  if (declares) CheckInitializers(head->As<Declaration>());
  if (!lexer_.Accept(Token::kSemicolon)) loop->test = ParseBracketedExpression(Token::kSemicolon);
  if (!lexer_.Accept(Token::kRightParen))
    loop->update = ParseBracketedExpression(Token::kRightParen);
  loop->body = ParseLoopBody(start);
  return Finish(loop);
}

// A declaration, an expression, or the pattern before `in` or `of`.
Node* Parser::ParseForHead(bool is_await) {
  const ScopedChange context(expression_, {.allows_in = false});
  if (lexer_.At(Token::kVar) || lexer_.At(Token::kLet) || lexer_.At(Token::kConst)) {
    return ParseDeclaration();
  }
  const bool starts_with_async = lexer_.At(Word::kAsync);
  const ScopedChange pattern_only(pattern_only_, {});
  Node* head = ParseAssignmentOrPattern();
  if (!lexer_.At(Word::kOf) && !lexer_.At(Token::kIn)) {
    RejectPatternOnlySyntax(pattern_only_);
    return ParseSequence(head);
  }
  if (starts_with_async && head->Is(Kind::kIdentifier) && lexer_.At(Word::kOf) && !is_await) {
    SyntaxError(head->start, "The variable of a for...of loop cannot be a bare 'async'.");
  }
  ToPattern(*head, PatternUse::kAssignment);
  return head;
}

Node* Parser::ParseForEach(uint32_t start, Node* head, bool is_await) {
  auto* loop = Start<ForEach>(lexer_.At(Token::kIn) ? Kind::kForIn : Kind::kForOf, start);
  loop->is_await = is_await;
  loop->target = head;
  if (head->Is(Kind::kDeclaration)) {
    const List<Declarator>& declarators = head->As<Declaration>().declarators;
    if (declarators.size() > 1 || declarators[0].initializer != nullptr) {
      SyntaxError(head->start, "This loop declares one variable or pattern, without a value.");
    }
    loop->declares = head->op;
    loop->target = declarators[0].target;
  }
  lexer_.Advance();
  loop->subject = loop->Is(Kind::kForIn) ? ParseExpression() : ParseAssignment();
  Expect(Token::kRightParen);
  loop->body = ParseLoopBody(start);
  return Finish(loop);
}

Node* Parser::ParseJump() {
  const bool is_break = lexer_.At(Token::kBreak);
  auto* jump = Start<Text>(is_break ? Kind::kBreak : Kind::kContinue);
  lexer_.Advance();
  if (!AtEndOfStatement()) {
    jump->value = ParseIdentifier()->name;
    const Label* label = function_.labels;
    for (; label != nullptr && label->name != jump->value; label = label->outer) {
      label_searches_.Step(jump->start);
    }
    if (label == nullptr || (!is_break && !label->is_loop)) {
      SyntaxError(jump->start, {"No enclosing ", is_break ? "statement" : "loop",
                                " of this function has the label '", jump->value->text, "'."});
    }
  } else if (!(is_break ? function_.allows_break : function_.allows_continue)) {
    SyntaxError(jump->start, {is_break ? "'break'" : "'continue'",
                              " is outside a loop. It cannot leave a callback: use for...of."});
  }
  ExpectSemicolon();
  return Finish(jump);
}

Node* Parser::ParseReturn() {
  auto* statement = Start<Unary>(Kind::kReturn);
  if (function_.in_static_block) SyntaxError(statement->start, "A static block cannot return.");
  lexer_.Advance();
  if (!AtEndOfStatement()) statement->operand = ParseExpression();
  ExpectSemicolon();
  return Finish(statement);
}

Node* Parser::ParseThrow() {
  auto* statement = Start<Unary>(Kind::kThrow);
  lexer_.Advance();
  if (lexer_.current().follows_newline) {
    SyntaxError(statement->start, "The value to throw must begin on the line of 'throw'.");
  }
  statement->operand = ParseExpression();
  ExpectSemicolon();
  return Finish(statement);
}

Node* Parser::ParseSwitch() {
  auto* statement = Start<Switch>(Kind::kSwitch);
  lexer_.Advance();
  statement->subject = ParseCondition();
  Expect(Token::kLeftBrace);
  const ScopedChange allows_break(function_.allows_break, true);
  bool has_default = false;
  while (!lexer_.Accept(Token::kRightBrace)) {
    if (lexer_.Accept(Token::kCase)) {
      const ScopedChange context(expression_, {.before_colon = true});
      statement->clauses.Add(arena_, {ParseExpression()});
      Expect(Token::kColon);
    } else if (lexer_.At(Token::kDefault)) {
      if (has_default) SyntaxError(lexer_.start(), "This switch already has a 'default'.");
      has_default = true;
      lexer_.Advance();
      statement->clauses.Add(arena_, {nullptr});
      Expect(Token::kColon);
    } else if (statement->clauses.empty() || lexer_.At(Token::kEnd)) {
      lexer_.Unexpected("'case', 'default' or '}'");
    } else {
      statement->clauses.back().statements.Add(arena_, ParseStatementOrDeclaration());
    }
  }
  return Finish(statement);
}

Node* Parser::ParseTry() {
  auto* statement = Start<Try>(Kind::kTry);
  lexer_.Advance();
  statement->body = ParseBlock();
  if (lexer_.Accept(Token::kCatch)) {
    if (lexer_.Accept(Token::kLeftParen)) {
      statement->parameter = ParseBindingTarget();
      SkipAnnotation();
      Expect(Token::kRightParen);
    }
    statement->handler = ParseBlock();
  } else if (!lexer_.At(Token::kFinally)) {
    lexer_.Unexpected("'catch' or 'finally'");
  }
  if (lexer_.Accept(Token::kFinally)) statement->finalizer = ParseBlock();
  return Finish(statement);
}

}  // namespace sandglass::sandscript
