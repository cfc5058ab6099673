// What a function does on entry and at its end, and the making of closures.

#include <algorithm>
#include <string>

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"

namespace sandglass::sandscript {
namespace {

using Place = VariableInfo::Place;

FunctionKind KindOf(const Function& function) {
  if (function.is_generator) {
    return function.is_async ? FunctionKind::kAsyncGenerator : FunctionKind::kGenerator;
  }
  if (function.is_async) return FunctionKind::kAsync;
  switch (function.role) {
    case FunctionRole::kPlain:
      return FunctionKind::kFunction;
    case FunctionRole::kBaseConstructor:
      return FunctionKind::kBaseConstructor;
    case FunctionRole::kDerivedConstructor:
      return FunctionKind::kDerivedConstructor;
    default:
      return FunctionKind::kMethod;
  }
}

FunctionOptions OptionsFor(const Function& function, Value name) {
  const List<Node*>& parameters = function.parameters;
  const bool has_rest = !parameters.empty() && parameters.back()->Is(Kind::kSpread);
  const uint32_t count = parameters.size() - (has_rest ? 1 : 0);
  uint32_t length = 0;
  while (length < count && !parameters[length]->Is(Kind::kDefault)) ++length;
  return {.kind = KindOf(function),
          .name = name,
          .parameter_count = count,
          .length = length,
          .has_rest = has_rest,
          .has_arguments = function.scope->uses_arguments,
          .source = {function.start, function.end}};
}

const Node& WithoutRest(const Node& parameter) {
  return parameter.Is(Kind::kSpread) ? *parameter.As<Unary>().operand : parameter;
}

// The variable of a parameter that is no destructuring pattern.
Variable* VariableOf(const Node& parameter) {
  const Node& target =
      parameter.Is(Kind::kDefault) ? *parameter.As<Binary>().left : WithoutRest(parameter);
  return target.Is(Kind::kIdentifier) ? target.As<Identifier>().variable : nullptr;
}

bool OnlyDeclaresFunctions(const List<Node*>& body) {
  const auto declares = [](const Node* node) { return node->Is(Kind::kFunctionDeclaration); };
  return !body.empty() && std::all_of(body.begin(), body.end(), declares);
}

}  // namespace

CodeGenerator::CodeGenerator(ModuleContext& module, const Function& function, Value name)
    : module_(module),
      function_(function),
      scope_(*function.scope),
      code_(module.builder, OptionsFor(function, name)) {}

const FunctionCode* CodeGenerator::Generate() {
  const bool is_derived = function_.role == FunctionRole::kDerivedConstructor;
  if (is_derived) {
    constructor_end_ = code_.NewLabel();
    constructor_result_ = code_.NewRegister();
  }
  SetPosition(function_.start);
  PlaceCaptures();
  EmitParameters();
  EmitBodyVariables();
  if (function_.is_generator) code_.StartGenerator();
  // A journal measures progress in steps, so a chunk with none would be left out of a replay.
  if (module_.stepping && function_.role == FunctionRole::kProgram &&
      OnlyDeclaresFunctions(function_.body)) {
    code_.BeginStatement(function_.body[0]->start);
  }
  EmitStatements(scope_.body, function_.body);
  if (is_derived) {
    EmitDerivedConstructorEnd();
  } else if (function_.body.empty() || !function_.body.back()->Is(Kind::kReturn)) {
    code_.Return(Value());
  }
  CloseScope(scope_.body);
  CloseScope(scope_.head);
  if (module_.stepping) CloseScope({.variables = scope_.captures});
  return code_.Finish({captures_.begin(), captures_.size()});
}

void CodeGenerator::PlaceCaptures() {
  for (Variable* capture : scope_.captures) {
    if (!capture->origin->constant.IsEmpty()) continue;
    if (capture->IsCallee()) {
      capture->index = code_.NewRegister().index;
      code_.LoadCallee({capture->index});
    } else {
      const Variable& outer = *capture->outer;
      const bool is_box = outer.place == Place::kBox || outer.place == Place::kCapturedBox;
      const bool in_frame = outer.place == Place::kBox || outer.IsInRegister();
      capture->place = is_box ? Place::kCapturedBox : Place::kCapture;
      capture->index = Encode(kCaptureEncoding, captures_.size());
      captures_.Add(module_.arena,
                    {in_frame ? Capture::From::kRegister : Capture::From::kCapture, outer.index});
    }
    ShowInDebugger(*capture);
  }
}

void CodeGenerator::EmitParameters() {
  const List<Node*>& parameters = function_.parameters;
  for (uint32_t i = 0; i < parameters.size() && !module_.stepping; ++i) {
    Variable* variable = VariableOf(*parameters[i]);
    if (variable != nullptr && !variable->MustStartEmpty())
      variable->index = FunctionBuilder::Parameter(i).index;
  }
  for (Variable* variable : scope_.head.variables) {
    if (variable->binding == Binding::kThis) variable->index = FunctionBuilder::This().index;
    if (variable->binding == Binding::kArguments) variable->index = code_.ArgumentsObject().index;
  }
  OpenScope(scope_.head);
  for (const Variable* variable : scope_.head.variables) {
    if (variable->binding == Binding::kNewTarget) code_.LoadNewTarget({variable->index});
    if (variable->binding == Binding::kCallee && (variable->is_used || module_.stepping)) {
      code_.LoadCallee({variable->index});
    }
  }
  if (scope_.initializer != nullptr) {
    const Temporaries temporaries(code_);
    EmitInitializerCall(Load(*scope_.initializer), FunctionBuilder::This());
  }
  for (uint32_t i = 0; i < parameters.size(); ++i) {
    EmitParameter(WithoutRest(*parameters[i]), FunctionBuilder::Parameter(i));
  }
}

void CodeGenerator::EmitBodyVariables() {
  OpenScope(scope_.body);
  for (Variable* variable : scope_.body.variables) {
    const Temporaries temporaries(code_);
    if (variable->is_session_global) {
      const Value initial = variable->binding == Binding::kVar ? Value() : Value::Empty();
      CallRuntime(runtime::DeclareSessionVariable, {Constant(variable->name), initial});
    } else if (variable->binding == Binding::kVar && variable->initial_function == nullptr) {
      const Variable* hidden = variable->shadowed;
      const bool repeats_parameter = hidden != nullptr && hidden->scope == &scope_.head &&
                                     hidden->binding == Binding::kParameter;
      Initialize(*variable, repeats_parameter ? Load(*hidden, {}) : Value());
    }
  }
}

void CodeGenerator::EmitDerivedConstructorEnd() {
  const Label returns_this = code_.NewLabel();
  code_.Bind(returns_this);
  SetPosition(function_.start);
  const Operand receiver = Load(*scope_.receiver, {});
  if (scope_.receiver->IsInRegister())
    code_.CheckInitialized(receiver.reg(), Constant(scope_.receiver->name));
  code_.Return(receiver);

  code_.Bind(constructor_end_);
  code_.JumpIf(Test::kUndefined, constructor_result_, true, returns_this);
  CallRuntime(runtime::CheckConstructorResult, {constructor_result_});
  code_.Return(constructor_result_);
}

void CodeGenerator::EmitFinalReturn(Operand value) {
  if (function_.role != FunctionRole::kDerivedConstructor) return code_.Return(value);
  code_.Move(constructor_result_, value);
  code_.Jump(constructor_end_);
}

void CodeGenerator::EmitClosure(const Function& function, Value name, Register result) {
  if (function.name != nullptr) name = Constant(function.name);
  code_.NewClosure(result, CodeGenerator(module_, function, name).Generate());
}

Operand CodeGenerator::EmitNamed(const Node& value, Name* name, Target target) {
  if (!IsAnonymousDefinition(value)) return Emit(value, target);
  const Register result = Resolve(value.Is(Kind::kClass) ? target.IfScratch() : target);
  if (value.Is(Kind::kClass)) {
    EmitClass(value.As<Class>(), Constant(name), std::nullopt, result);
  } else {
    EmitClosure(value.As<Function>(), Constant(name), result);
  }
  return result;
}

Operand CodeGenerator::EmitNamedByKey(const Node& value, const Node& key_node, Operand key,
                                      EntryKind kind) {
  if (!IsAnonymousDefinition(value)) return Emit(value);
  Name* name = nullptr;
  if (key_node.Is(Kind::kString)) name = key_node.As<Text>().value;
  if (key_node.Is(Kind::kPrivateName)) name = key_node.As<Identifier>().name;
  const std::string_view prefix = kind == EntryKind::kGetter   ? "get "
                                  : kind == EntryKind::kSetter ? "set "
                                                               : "";
  if (name != nullptr && prefix.empty()) return EmitNamed(value, name, {});

  const Register result = code_.NewRegister();
  if (value.Is(Kind::kClass)) {
    EmitClass(value.As<Class>(), Value(), key, result);
  } else if (name != nullptr) {
    EmitClosure(value.As<Function>(),
                module_.builder.StringConstant(std::string(prefix).append(name->text)), result);
  } else {
    EmitClosure(value.As<Function>(), Value(), result);
    CallRuntime(runtime::SetFunctionName, {result, key, module_.builder.StringConstant(prefix)});
  }
  return result;
}

}  // namespace sandglass::sandscript
