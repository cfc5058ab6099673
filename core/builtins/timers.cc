// setTimeout and its family, and queueMicrotask. The host keeps the timers and runs them.

#include <cstdint>
#include <string>

#include "core/builtins/installers.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/promise.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kTimerFuel = 10;

void RequireCallback(Vm& vm, Value callback, std::string_view function) {
  if (IsCallable(callback)) return;
  ThrowTypeError(vm, std::string(function) + " needs a function as its first argument, not " +
                         Describe(vm, callback));
}

Value StartTimer(Vm& vm, const Arguments& args, bool repeats) {
  RequireCallback(vm, args[0], repeats ? "setInterval" : "setTimeout");
  const double delay = ToNumber(vm, args[1]);
  // As in Node, a delay that is out of range is the shortest one.
  const uint32_t delay_ms = delay >= 1 && delay <= INT32_MAX ? static_cast<uint32_t>(delay) : 1;
  vm.Charge(kTimerFuel + args.size());
  Array* call = Array::New(vm, 1 + args.From(2).size());
  call->Push(vm, args[0]);
  for (const Value argument : args.From(2)) call->Push(vm, argument);
  return Value::Integer(vm.host().StartTimer(call, delay_ms, repeats));
}

Value SetTimeout(Vm& vm, const Arguments& args) {
  return StartTimer(vm, args, /*repeats=*/false);
}

Value SetInterval(Vm& vm, const Arguments& args) {
  return StartTimer(vm, args, /*repeats=*/true);
}

Value ClearTimer(Vm& vm, const Arguments& args) {
  if (!args[0].IsNumber() && !args[0].IsString()) return {};
  const double id = ToNumber(vm, args[0]);
  if (id >= 1 && id <= UINT32_MAX) vm.host().ClearTimer(static_cast<uint32_t>(id));
  return {};
}

Value QueueMicrotask(Vm& vm, const Arguments& args) {
  RequireCallback(vm, args[0], "queueMicrotask");
  const ReactionHandler run = [](Vm& vm, const Reaction& job) { Call(vm, job.context[0], {}); };
  EnqueueJob(vm, Reaction::New(vm, run, args[0]));
  return {};
}

constexpr Method kFunctions[] = {
    {"setTimeout", 1, &SetTimeout},         {"setInterval", 1, &SetInterval},
    {"clearTimeout", 1, &ClearTimer},       {"clearInterval", 1, &ClearTimer},
    {"queueMicrotask", 1, &QueueMicrotask},
};

}  // namespace

void InstallTimers(RealmBuilder& realm) {
  realm.DefineGlobalFunctions(kFunctions);
}

}  // namespace sandglass
