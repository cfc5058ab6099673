// Function, and the constructors of async and generator functions, none of which can be called.

#include <algorithm>

#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/reflection.h"
#include "core/vm/bytecode.h"
#include "core/vm/conversions.h"
#include "core/vm/long_work.h"
#include "core/vm/operators.h"
#include "core/vm/string_builder.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

Value Constructor(Vm& /*vm*/, const Arguments& /*args*/) {
  RefuseUnsupported("Making a Function from text", "write the function in the program itself");
}

Value CallFunction(Vm& vm, const Arguments& args) {
  return CallOrRaise(vm, args.this_value, args[0], args.From(1));
}

Value ApplyFunction(Vm& vm, const Arguments& args) {
  RequireFunction(vm, args.this_value);
  ValueList arguments(vm);
  if (!args[1].IsNullish()) AppendArguments(vm, arguments, args[1]);
  return CallOrRaise(vm, args.this_value, args[0], arguments.values());
}

enum BoundCapture { kTarget, kThis, kLeadingArguments };

// It may raise.
Value CallTarget(Vm& vm, const Arguments& args, std::span<const Value> arguments) {
  const Value target = args.callee->capture(kTarget);
  if (args.new_target.IsUndefined())
    return CallOrRaise(vm, target, args.callee->capture(kThis), arguments);
  const bool is_direct = args.new_target == Value(args.callee);
  return Construct(vm, target, arguments, is_direct ? target : args.new_target);
}

Value CallBound(Vm& vm, const Arguments& args) {
  const std::span<const Value> leading =
      args.callee->capture(kLeadingArguments).AsPointer<ValueArray>()->values();
  if (leading.empty()) return CallTarget(vm, args, args.From(0));
  vm.ChargeElements(leading.size() + args.size());
  ValueList arguments(vm);
  arguments.Reserve(leading.size() + args.size());
  for (const std::span<const Value> part : {leading, args.From(0)}) {
    InPieces(vm, part.size(), kValuesPerPiece, [&](size_t begin, size_t end) {
      for (size_t index = begin; index < end; ++index) arguments.Push(part[index]);
    });
  }
  return CallTarget(vm, args, arguments.values());
}

double RemainingLength(Vm& vm, Object* target, size_t bound_count) {
  if (!target->GetOwnProperty(vm, vm.names().length)) return 0;
  const Value length = target->Get(vm, vm.names().length);
  if (!length.IsNumber()) return 0;
  return std::max(0.0, ToIntegerOrInfinity(vm, length) - static_cast<double>(bound_count));
}

Value Bind(Vm& vm, const Arguments& args) {
  Object* target = RequireFunction(vm, args.this_value).AsObject();
  const std::span<const Value> leading = args.From(1);
  vm.Charge(8 + leading.size() / 8);
  Object* prototype = target->prototype();
  const double length = RemainingLength(vm, target, leading.size());
  const Value name = target->Get(vm, vm.names().name);
  String* bound_name = String::Concat(vm, String::FromLatin1(vm, "bound "),
                                      name.IsString() ? name.AsString() : vm.empty_string());

  NativeFunction* bound = NativeFunction::New(
      vm, &CallBound, bound_name, 0,
      {target, args[0], Value::Internal(ValueArray::New(vm, leading.size(), leading))});
  bound->flags |= NativeFunction::kBound;
  if (IsConstructor(target)) bound->flags |= NativeFunction::kConstructor;
  if (length != 0) bound->Define(vm, vm.names().length, Value::Number(length), kConfigurable);
  static_cast<void>(bound->TrySetPrototype(vm, prototype));
  return bound;
}

Value ToText(Vm& vm, const Arguments& args) {
  Object* function = RequireFunction(vm, args.this_value).AsObject();
  if (const auto* closure = function->As<Closure>()) {
    const SourceRange range = closure->code->source;
    const std::string_view source = closure->code->module->source();
    return String::FromUtf8(vm, source.substr(range.begin, range.end - range.begin));
  }
  StringBuilder text(vm);
  text.AppendLatin1("function ");
  // Only a built-in's name is sure to be an identifier.
  if (function->immortal()) text.Append(ToString(vm, function->Get(vm, vm.names().name)));
  text.AppendLatin1("() { [native code] }");
  return text.Finish();
}

Value HasInstance(Vm& vm, const Arguments& args) {
  return Value::Bool(OrdinaryHasInstance(vm, args.this_value, args[0]));
}

constexpr Method kMethods[] = {
    {"apply", 2, &ApplyFunction},       {"bind", 1, &Bind},
    {"call", 1, &CallFunction},         {"toString", 0, &ToText},
    {"@@hasInstance", 1, &HasInstance},
};

void InstallKind(RealmBuilder& realm, Intrinsic id, std::string_view name) {
  realm.DefineClass({.id = id,
                     .name = name,
                     .constructor = &Constructor,
                     .length = 1,
                     .global = false,
                     .parent = Intrinsic::kFunction,
                     .tagged = true});
  realm.prototype(id)->Define(realm.vm(), realm.vm().names().constructor, {.writable = false});
}

}  // namespace

void InstallFunction(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kFunction,
                     .name = "Function",
                     .constructor = &Constructor,
                     .length = 1,
                     .methods = kMethods});
  Vm& vm = realm.vm();
  Object* prototype = realm.prototype(Intrinsic::kFunction);
  prototype->Define(vm, vm.symbols().has_instance, {.writable = false, .configurable = false});
  const Value refuse = vm.realm().throw_type_error;
  for (const std::string_view name : {"arguments", "caller"}) {
    prototype->Define(vm, realm.Key(name),
                      {.getter = refuse, .setter = refuse, .configurable = true});
  }
  InstallKind(realm, Intrinsic::kAsyncFunction, "AsyncFunction");
  InstallKind(realm, Intrinsic::kGeneratorFunction, "GeneratorFunction");
  InstallKind(realm, Intrinsic::kAsyncGeneratorFunction, "AsyncGeneratorFunction");
}

}  // namespace sandglass
