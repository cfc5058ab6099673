#include "core/vm/vm.h"

#include "core/vm/array.h"
#include "core/vm/bytecode.h"
#include "core/vm/conversions.h"
#include "core/vm/diagnostics.h"
#include "core/vm/frame.h"
#include "core/vm/inline_caches.h"
#include "core/vm/interpreter.h"
#include "core/vm/promise.h"

namespace sandglass {

Vm::Vm(const Realm& realm, Host& host, const HeapOptions& heap_options)
    : heap_(*this, heap_options), realm_(realm), host_(host), atoms_(*this) {}

void Vm::SetStacks(const Stacks& stacks) {
  heap_.Release(stack_bytes());
  stack_bytes_counted_ = 0;
  native_bytes_counted_ = 0;
  register_limit_ = stacks.registers.data();
  stacks_ = stacks;
}

void Vm::AbandonCalls() {
  for (; frame_ != nullptr; frame_ = frame_->caller) {
    if (frame_->IsCoroutine()) Coroutine::Of(frame_)->state = CoroutineState::kFinished;
  }
}

Value Vm::Load(const Module& module) {
  if (!module.borrowed_atoms().empty()) borrowing_modules_.push_back(&module);
  atoms_.AddModule(module.atoms());
  return Interpreter::NewClosure(*this, module.entry(), FunctionCaches::New(*this, module.entry()));
}

PropertyKey Vm::Key(std::string_view text) {
  if (IsAscii(text)) {
    return Key(StringView::Latin1(text));
  }
  return ToPropertyKey(*this, String::FromUtf8(*this, text));
}

PropertyKey Vm::Key(StringView text) {
  if (const std::optional<uint32_t> index = ParseArrayIndex(text))
    return PropertyKey::Index(*index);
  return PropertyKey::FromRaw(atoms_.Intern(text));
}

void Vm::TraceRoots(Tracer& tracer) {
  for (Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    if (frame->IsCoroutine()) tracer.Visit(Coroutine::Of(frame));
  }
  for (const Module* module : borrowing_modules_) {
    for (const String* atom : module->borrowed_atoms()) tracer.Visit(atom);
  }
  const Cell* const cells[] = {
      atoms_.storage(), transitions_.storage(), shared_cache_, globals_, lexicals_, first_job_,
      rejections_};
  for (const Cell* cell : cells) tracer.Visit(cell);
  tracer.Visit(exception_);
  tracer.Visit(throw_origin_);
  tracer.VisitAll(slots_);
  host_.TraceRoots(tracer);
}

void Vm::ForgetUnmarked() {
  atoms_.RemoveUnmarked();
  transitions_.RemoveUnmarked(*this);
  InlineCaches::ClearShared(*this);
}

RecursionGuard::RecursionGuard(Vm& vm) : vm_(vm) {
  if (vm.native_depth_ >= kMaxDepth) ThrowStackOverflow(vm);
  CheckNativeStack(vm);
  ++vm.native_depth_;
}

void RecursionGuard::CheckNativeStack(Vm& vm) {
  // Every run touches about this much, so it is overhead rather than the program's doing.
  constexpr size_t kFreeBytes = size_t{32} << 10;
  // Enough for the deepest native call that has no check of its own: compiling a pattern, which
  // takes 300 KB, or 1.4 MB with AddressSanitizer.
  constexpr size_t kHeadroomBytes = size_t{2} << 20;
  const std::span<std::byte> stack = vm.stacks_.native;
  const size_t used =
      stack.data() + stack.size() - static_cast<std::byte*>(__builtin_frame_address(0));
  if (used <= kFreeBytes + vm.native_bytes_counted_ || stack.empty()) return;
  if (used + kHeadroomBytes > stack.size()) ThrowStackOverflow(vm);
  const size_t more = used - vm.native_bytes_counted_;
  vm.heap_.Reserve(more);
  vm.native_bytes_counted_ += more;
}

Shape* InstanceShape(Vm& vm, Intrinsic id, Value new_target) {
  const Realm::Class& built_in = vm.realm()[id];
  if (!new_target.IsObject() || new_target.AsObject() == built_in.constructor) {
    return built_in.instance_shape;
  }
  const Value prototype = new_target.AsObject()->Get(vm, vm.names().prototype);
  if (!prototype.IsObject()) return built_in.instance_shape;
  return Shape::Root(vm, *built_in.instance_shape->object_class, prototype.AsObject());
}

}  // namespace sandglass
