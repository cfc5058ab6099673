// Turns one function of an analyzed syntax tree into bytecode. The methods are spread over the
// generate_*.cc files.

#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "core/sandscript/ast.h"
#include "core/sandscript/compile_error.h"
#include "core/sandscript/scope.h"
#include "core/vm/function_builder.h"
#include "core/vm/module_builder.h"

namespace sandglass::sandscript {

// What the generators of one module's functions share.
struct ModuleContext {
  ModuleBuilder& builder;
  Arena& arena;
  std::string_view source;
  bool stepping;
  size_t spare_exits;
  SearchBudget jump_searches;
  std::pmr::vector<Operand> operands;  // A stack of the lists that are being gathered.
  uint32_t position = 0;               // Of the latest statement, for an error of the builder's.
};

class CodeGenerator {
 public:
  // `name` is a string constant, or undefined.
  CodeGenerator(ModuleContext& module, const Function& function, Value name);

  // Throws Abort or CompileError if the function passes a limit.
  const FunctionCode* Generate();

  // Whether a statement costs fuel, and the debugger can stop before it.
  static bool IsStep(const Node& statement);

 private:
  // Where an expression's value is wanted. It may end up elsewhere if that saves an instruction.
  struct Target {
    enum class Use : uint8_t {
      kNone,
      kVariable,  // Other code can see it, so only the last step may write it.
      kScratch,
    };
    static Target Variable(Register reg) { return {Use::kVariable, reg}; }
    static Target Scratch(Register reg) { return {Use::kScratch, reg}; }
    // For a part of the expression.
    Target IfScratch() const { return use == Use::kScratch ? *this : Target(); }
    Target Or(Target other) const { return use == Use::kNone ? other : *this; }

    Use use;
    Register reg;
  };

  // The operands of one instruction, gathered while nested expressions gather theirs.
  class OperandList {
   public:
    explicit OperandList(ModuleContext& module) : stack_(module.operands), first_(stack_.size()) {}
    ~OperandList() { Clear(); }

    void Add(Operand operand) { stack_.push_back(operand); }
    void Clear() { stack_.resize(first_); }
    std::span<const Operand> all() const { return std::span(stack_).subspan(first_); }

   private:
    std::pmr::vector<Operand>& stack_;
    size_t first_;
  };

  // An identifier, or a member whose object and key have been evaluated.
  struct Reference {
    const Node* node;
    Operand object;  // For `super.key`, `this`.
    Operand key;
  };

  struct Callee {
    Operand function;
    Operand receiver;
  };

  enum class Store : uint8_t { kInitialize, kAssign };

  // A statement that jumps can go to, or that must clean up when one passes through it.
  struct Control {
    enum class Role : uint8_t { kBreak, kContinue, kLabel, kCleanup };
    // A jump that goes to `stub` first. A null destination returns the cleanup's `value`.
    struct Exit {
      const Control* destination;
      Label stub;
    };

    Role role;
    Control* outer;
    Label label;  // Where jumps go; for a cleanup, where what it guards begins.
    const Name* name = nullptr;
    Register value;
    List<Exit> exits;
  };

  struct Iterator {
    Register record;  // The iterator, and in the register after it its `next`.
    bool is_async;

    Register next() const { return Register::At(record.index + 1); }
  };

  // generate_functions.cc
  void PlaceCaptures();
  void EmitParameters();
  void EmitBodyVariables();
  void EmitDerivedConstructorEnd();
  void EmitFinalReturn(Operand value);
  void EmitClosure(const Function& function, Value name, Register result);
  Operand EmitNamed(const Node& value, Name* name, Target target);
  // The value of a member of a literal or class, whose evaluated key is `key`.
  Operand EmitNamedByKey(const Node& value, const Node& key_node, Operand key, EntryKind kind);

  // generate_variables.cc
  Value Constant(Name* name);
  Value Constant(PropertyKey name) { return name.raw(); }
  const Names& names() const { return module_.builder.realm().names; }
  void SetPosition(uint32_t offset) { code_.SetPosition({offset, 0}); }
  Register Resolve(Target target);
  Register InRegister(Operand operand);
  // Calls a native whose result does not matter.
  void CallRuntime(Native native, std::initializer_list<Operand> arguments);
  void OpenScope(Scope& scope);
  void ResetScope(const Scope& scope);
  void CloseScope(const Scope& scope);
  void ShowInDebugger(Variable& variable);
  std::optional<Value> ConstantOf(const Node& node);
  Operand Load(const Identifier& use, Target target = {});
  Operand Load(const Variable& variable, Target target);
  void Initialize(Variable& variable, Operand value);
  void Assign(const Identifier& use, Operand value);
  // Where to compute a value for `node` so that storing it takes no instruction.
  Target TargetFor(const Node& node, Store store);

  // generate_expressions.cc. What they return stays valid until the caller releases its registers.
  Operand Emit(const Node& node, Target target = {});
  Operand EmitOperation(const Node& node, Target target);
  void EmitInto(const Node& node, Target target);
  // Copies the value if it is in a variable that may be among `later_writes`.
  Operand EmitStable(const Node& node, VariableSet later_writes, Target target = {});
  void EmitForEffect(const Node& node);
  Operand EmitSequence(const Sequence& sequence, Target target);
  Operand EmitUnary(const Unary& unary, Target target);
  Operand EmitTypeOf(const Node& operand, Target target);
  void EmitDelete(const Node& operand, Register result);
  Operand EmitBinary(const Binary& binary, Target target);
  void EmitLogical(const Binary& logical, Target target);
  void EmitConditional(const Conditional& conditional, Target target);
  void EmitOptionalChain(const Unary& chain, Target target);
  void EmitChainEnd(Register result, Value if_cut_short);
  static BinaryOperator OperatorOf(Token token);

  // generate_conditions.cc. Each jumps if the condition comes out as `outcome`.
  void EmitBranch(const Node& condition, bool outcome, Label label);
  void EmitLogicalBranch(const Binary& logical, bool outcome, Label label);
  void EmitComparisonBranch(const Binary& comparison, bool outcome, Label label);
  // Jumps if the logical operator `op` needs no right side.
  void EmitShortCircuit(Token op, Operand left, Label label);

  // generate_assignments.cc
  Reference EmitReference(const Node& node, VariableSet later_writes, Target target = {});
  Operand Load(const Reference& reference, Target target);
  void StoreTo(const Reference& reference, Operand value, Store store);
  Operand EmitAssignment(const Binary& assignment, Target target);
  Operand EmitValueFor(const Node& destination, const Node& value, Target target);
  Operand EmitCompoundAssignment(const Binary& assignment, Target target);
  Operand EmitLogicalAssignment(const Binary& assignment, Target target);
  Operand EmitUpdate(const Unary& update, Target target, bool wants_old_value);

  // generate_patterns.cc
  // `source` is the expression that gave the value, if there is one for an error to quote.
  void EmitBinding(const Node& pattern, Operand value, Store store, const Node* source = nullptr);
  template <typename Fetch>
  void EmitElement(const Node& element, Store store, const Fetch& fetch);
  void EmitParameter(const Node& parameter, Register argument);
  void EmitObjectPattern(const ObjectLiteral& pattern, Operand source, Store store);
  void EmitArrayPattern(const ArrayLiteral& pattern, Operand source, Store store);
  void EmitArrayElement(const Node* element, Register record, Store store);
  bool TryEmitSwap(const Binary& assignment);

  // generate_calls.cc
  void EmitCall(const Call& call, Target target);
  Callee EmitCallee(const Node& callee, VariableSet later_writes, Target target);
  void EmitNew(const Call& call, Target target);
  void EmitConstruct(const Call& call, Operand function, Operand new_target, Register result);
  void EmitSuperCall(const Call& call, Register result);
  void EmitBindThis(const Variable& receiver, Register value);
  void Quote(const Node& expression);

  // generate_literals.cc
  Operand EmitTemplate(const Template& literal, Register result);
  void EmitTemplateObject(const Template& literal, Register result);
  Operand EmitBigInt(const Text& literal, Register result);
  void EmitRegExp(const RegExpLiteral& literal, Register result);
  void EmitArray(const List<Node*>& elements, VariableSet writes, Register result);
  void EmitObject(const ObjectLiteral& object, Register result);
  size_t EmitShapedObject(const ObjectLiteral& object, Register result);
  void EmitObjectEntry(const Entry& entry, Register object);
  Operand EmitKey(const Entry& entry);

  // generate_classes.cc
  // `dynamic_name` is a property key, if the class is named after one.
  void EmitClass(const Class& definition, Value name, std::optional<Operand> dynamic_name,
                 Register result);
  void EmitConstructor(const Class& definition, Value name, Register result);
  void EmitClassMember(const Class& definition, const Entry& member, Register constructor);
  void EmitField(const Field& field);
  void EmitInitializerCall(Operand initializer, Operand receiver);

  // generate_statements.cc
  void EmitStatements(const Scope& scope, const List<Node*>& statements);
  void EmitHoistedFunction(const FunctionDeclaration& declaration);
  void EmitStatement(const Node& statement);
  void EmitBlock(const Block& block);
  void EmitDeclaration(const Declaration& declaration);
  void EmitIf(const If& statement);
  void EmitSwitch(const Switch& statement);
  void EmitCaseTests(const Switch& statement, Operand subject, std::span<const Label> labels,
                     Label otherwise);
  struct IntegerCase {
    int32_t value;
    Label label;
  };
  void EmitCaseSearch(Operand subject, std::span<const IntegerCase> cases, Label otherwise);

  // generate_control.cc
  Control NewControl(Control::Role role, Control* outer);
  // Begins guarding code. Until EndCleanup, jumps out of it are collected in its `exits`.
  void BeginCleanup(Control& cleanup);
  // Returns the label that exceptions go to, with the exception in the cleanup's `value`.
  Label EndCleanup(const Control& cleanup);
  const Control& DestinationOf(const Text& jump) const;
  void EmitJump(const Control* destination, Operand returned = {});
  void EmitReturn(const Unary& statement);
  void EmitReturnOf(const Node& operand);
  void EmitThrow(const Unary& statement);
  void EmitLabelled(const Labelled& statement);
  void EmitTry(const Try& statement);
  void EmitTryCatch(const Try& statement);

  // generate_loops.cc
  void EmitLoop(const Loop& loop);
  void RenewBoxes(const Scope& scope);
  void EmitForEach(const ForEach& loop);
  Iterator EmitOpenIterator(Operand iterable, bool is_async);
  void UnpackIterator(Iterator iterator);
  void EmitStep(Iterator iterator, Register value, Label has_value);
  void EmitClose(Iterator iterator);
  void EmitReturnCall(Iterator iterator);
  void EmitCloseQuietly(Iterator iterator);
  // The code that closes an iterator on each way out of `cleanup`. Normal flow skips it.
  void EmitIteratorExits(Iterator iterator, const Control& cleanup, Label handler);

  // generate_coroutines.cc
  bool InAsyncGenerator() const { return function_.is_async && function_.is_generator; }
  void EmitAwait(const Unary& await, Target target);
  void EmitYield(const Unary& yield, Register result);
  void EmitDelegation(const Unary& yield, Register result);
  void EmitDelegatedReturn(Iterator inner, Register result, Label on_throw, Label not_done);
  void EmitAwaitOrJump(Register value, Label on_throw);
  // Awaits and checks what an iterator's method returned, and jumps if its `done` is `outcome`.
  void EmitDoneTest(Register result, bool is_async, bool outcome, Label label);

  ModuleContext& module_;
  const Function& function_;
  FunctionScope& scope_;
  FunctionBuilder code_;
  List<Capture> captures_;
  Control* control_ = nullptr;
  Label chain_end_;  // Where the innermost optional chain goes on null or undefined.
  // A derived constructor checks its result outside any `try`.
  Label constructor_end_;
  Register constructor_result_;
};

}  // namespace sandglass::sandscript
