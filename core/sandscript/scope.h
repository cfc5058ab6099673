// What scope analysis learns about variables, and where code generation then keeps them.
//
// A variable lives in a register, and a closure takes a copy of it. Only one that may change after
// a closure was made lives in a box, which the closures share.

#pragma once

#include <cstdint>
#include <tuple>

#include "core/sandscript/ast.h"
#include "core/vm/bytecode.h"

namespace sandglass::sandscript {

// When something happens, within one run of a function and one turn of its loops.
struct Moment {
  static constexpr uint32_t kLast = UINT32_MAX;
  static constexpr Moment Never() { return {kLast, kLast}; }

  bool operator==(const Moment&) const = default;
  bool operator<(const Moment& other) const {
    return std::tie(offset, turn) < std::tie(other.offset, other.turn);
  }

  uint32_t offset = 0;
  // Orders the function declarations that are evaluated just before the statement at `offset`.
  uint32_t turn = kLast;
};

enum class Binding : uint8_t {
  kVar,  // Also a function declared at the top of another.
  kLet,
  kConst,
  kParameter,
  kCatchParameter,  // A plain name; a pattern's names are kLet.
  kPrivateName,
  // These get their values when the function is entered.
  kCallee,
  kThis,
  kNewTarget,
  kArguments,
};

struct Variable {
  // A function's own name is known without capturing it, unless the name is assigned to.
  bool IsCallee() const { return names_own_function && !origin->is_assigned; }
  // Whether it needs a value, Empty, from the start of its scope.
  bool MustStartEmpty() const { return is_used_early || (is_used_by_own_function && is_assigned); }
  bool IsBoxed() const {
    return first_capture < last_write || (is_used_by_own_function && is_assigned) ||
           (is_used_early && first_capture != Moment::Never());
  }
  bool IsReadOnly() const { return binding == Binding::kConst || binding == Binding::kCallee; }
  bool IsInRegister() const { return place == VariableInfo::Place::kRegister; }
  bool IsCapture() const { return outer != nullptr; }

  Name* name = nullptr;
  Variable* shadowed = nullptr;
  FunctionScope* function = nullptr;
  // A function that uses a variable of an enclosing one has a Variable of its own for it: a
  // capture. `outer` is then the same variable in the function around it.
  Variable* outer = nullptr;
  Variable* origin = this;
  bool names_own_function = false;

  // These describe an origin.
  Binding binding = Binding::kLet;
  bool is_session_global = false;
  bool is_used = false;
  bool is_assigned = false;
  bool is_used_early = false;  // Perhaps before it is initialized.
  bool is_used_by_own_function = false;
  VariableSet bit = 0;
  Scope* scope = nullptr;
  const Function* initial_function = nullptr;
  FunctionDeclaration* unevaluated_declaration = nullptr;
  const Entry* unpaired_member = nullptr;  // A private getter may yet get a setter.
  Moment initialized{0, 0};
  uint32_t initialized_until = UINT32_MAX;  // In a switch, the end of its clause.
  Moment last_write{0, 0};
  Moment first_capture = Moment::Never();

  // Set by code generation.
  static constexpr uint16_t kUnplaced = UINT16_MAX;
  VariableInfo::Place place = VariableInfo::Place::kRegister;
  bool starts_empty = false;
  uint16_t index = kUnplaced;  // Of its register, or of its capture.
  uint32_t debug_entry = 0;
  Value constant = Value::Empty();  // Its only value, if that is known.
};

struct Scope {
  // A function declaration is evaluated just before the first statement that can reach it. By
  // then most of what it captures is initialized, and can be copied.
  struct HoistedFunction {
    uint32_t before;
    FunctionDeclaration* declaration;
  };

  List<Variable*> variables;
  List<HoistedFunction> functions;  // In the order of evaluation.
  uint32_t current_statement = 0;
  uint32_t outer_reorderings = 0;
};

struct FunctionScope {
  const Function* node = nullptr;
  FunctionScope* outer = nullptr;
  Moment created;
  Scope head;  // Its own name, its parameters, and `this` and the like if they are used.
  Scope body;
  List<Variable*> captures;
  Variable* receiver = nullptr;
  bool uses_arguments = false;
  Identifier* initializer = nullptr;  // In a base constructor whose class has fields.
};

}  // namespace sandglass::sandscript
