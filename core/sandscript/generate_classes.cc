#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"

namespace sandglass::sandscript {
namespace {

Native PublicDefinerOf(EntryKind kind) {
  if (kind == EntryKind::kMethod) return runtime::DefineMethod;
  return kind == EntryKind::kGetter ? runtime::DefineGetter : runtime::DefineSetter;
}

Native PrivateDefinerOf(EntryKind kind) {
  if (kind == EntryKind::kMethod) return runtime::AddPrivateMethod;
  return kind == EntryKind::kGetter ? runtime::AddPrivateGetter : runtime::AddPrivateSetter;
}

}  // namespace

void CodeGenerator::EmitClass(const Class& definition, Value name,
                              std::optional<Operand> dynamic_name, Register result) {
  const Temporaries temporaries(code_);
  OpenScope(*definition.scope);
  const Register scratch = code_.NewRegister();
  for (Variable* variable : definition.scope->variables) {
    if (variable->binding != Binding::kPrivateName) continue;
    code_.CallNative(scratch, runtime::NewPrivateName, {Constant(variable->name)});
    Initialize(*variable, scratch);
  }
  Variable* own_name = definition.name != nullptr ? definition.name->variable : nullptr;
  EmitConstructor(definition, own_name != nullptr ? Constant(own_name->name) : name, result);
  if (dynamic_name)
    CallRuntime(runtime::SetFunctionName, {result, *dynamic_name, Constant(names().empty)});

  const bool names_itself_late = definition.HasComputedKey();
  if (own_name != nullptr && !names_itself_late) Initialize(*own_name, result);
  for (const Entry& member : definition.members) EmitClassMember(definition, member, result);
  if (own_name != nullptr && names_itself_late) Initialize(*own_name, result);

  if (definition.instance_initializer != nullptr) {
    EmitClosure(*definition.instance_initializer, Value(), scratch);
    Initialize(*definition.initializer, scratch);
  }
  if (definition.static_initializer != nullptr) {
    EmitClosure(*definition.static_initializer, Value(), scratch);
    EmitInitializerCall(scratch, result);
  }
  CloseScope(*definition.scope);
}

void CodeGenerator::EmitConstructor(const Class& definition, Value name, Register result) {
  const Temporaries temporaries(code_);
  const Operand heritage =
      definition.heritage != nullptr ? Emit(*definition.heritage) : Value::Empty();
  const Register prototype = code_.NewRegister();
  SetPosition(definition.start);
  code_.CallNative(prototype, runtime::NewClassPrototype, {heritage});
  Initialize(*definition.prototype, prototype);
  EmitClosure(*definition.constructor, name, result);
  CallRuntime(runtime::LinkClass, {result, prototype, heritage});
  Initialize(*definition.static_home, result);
}

void CodeGenerator::EmitClassMember(const Class& definition, const Entry& member,
                                    Register constructor) {
  const Temporaries temporaries(code_);
  if (!member.IsMethod()) {
    if (member.is_computed) Initialize(*member.slot->variable, EmitKey(member));
    return;
  }
  if (member.key->Is(Kind::kPrivateName)) {
    return Initialize(*member.slot->variable,
                      EmitNamedByKey(*member.value, *member.key, {}, member.kind));
  }
  const Operand key = EmitKey(member);
  const Operand method = EmitNamedByKey(*member.value, *member.key, key, member.kind);
  const Operand owner = member.is_static ? constructor : Load(*definition.prototype, {});
  SetPosition(member.key->start);
  CallRuntime(PublicDefinerOf(member.kind), {owner, key, method, Value::Bool(false)});
}

void CodeGenerator::EmitField(const Field& field) {
  const Register receiver = FunctionBuilder::This();
  if (field.defines == EntryKind::kStaticBlock)
    return EmitInitializerCall(Emit(*field.value), receiver);
  const Operand key = Emit(*field.key);
  const Operand value = field.value != nullptr
                            ? EmitNamedByKey(*field.value, *field.key, key, EntryKind::kValue)
                            : Value();
  SetPosition(field.start);
  if (field.defines != EntryKind::kValue) {
    CallRuntime(PrivateDefinerOf(field.defines), {receiver, key, value});
  } else if (field.key->Is(Kind::kPrivateName)) {
    code_.DefinePrivate(receiver, key.reg(), value);
  } else {
    code_.Define(receiver, key, value);
  }
}

void CodeGenerator::EmitInitializerCall(Operand initializer, Operand receiver) {
  code_.Call(code_.NewRegister(), initializer, receiver, {});
}

}  // namespace sandglass::sandscript
