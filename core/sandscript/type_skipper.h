// Reads past TypeScript's types, which mean nothing when a program runs.

#pragma once

#include "core/sandscript/lexer.h"

namespace sandglass::sandscript {

// Each method returns whether the text was well formed; if not, the lexer is left at the fault.
// They do not throw for that, because the parser tries every `<` as the start of type arguments.
class TypeSkipper {
 public:
  // `depth` is the parser's count of nesting.
  TypeSkipper(Lexer& lexer, int& depth) : lexer_(lexer), depth_(depth) {}

  [[nodiscard]] bool SkipType() { return SkipType(/*allow_conditional=*/true); }
  // Also `x is T` and `asserts x`.
  [[nodiscard]] bool SkipReturnType();
  // `<...>`, holding either type parameters or type arguments.
  [[nodiscard]] bool SkipAngleBrackets();
  [[nodiscard]] bool SkipObjectType();
  // Skips type arguments if they, rather than a comparison, follow an expression.
  bool TrySkipTypeArguments();

 private:
  bool SkipType(bool allow_conditional);
  bool SkipOperand();
  bool SkipPrimary();
  bool SkipReference();
  bool SkipParenthesized();
  bool SkipSignature();
  bool SkipTemplate();
  bool SkipMember();
  bool SkipMemberKey();
  bool SkipTypeParameters();
  // Parameters or tuple elements, and the token that closes them.
  bool SkipElements(Token closer, bool& looks_like_parameters);
  // Skips a destructuring parameter's pattern, if one is here.
  bool TrySkipParameterPattern();
  bool SkipBinding();
  bool SkipPropertyBinding();
  bool AtOperator();

  Lexer& lexer_;
  int& depth_;
};

}  // namespace sandglass::sandscript
