#include "core/session/fiber.h"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <cassert>
#include <utility>

#if __has_include(<sanitizer/common_interface_defs.h>)
#include <sanitizer/asan_interface.h>
#include <sanitizer/tsan_interface.h>
#endif

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define SANDGLASS_FIBER_ASAN
#endif
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define SANDGLASS_FIBER_TSAN
#endif

namespace sandglass {
namespace {

constexpr size_t kGuardBytes = 64 << 10;
constexpr size_t kStackBytes = Stacks::kNativeBytes + Stacks::kRegisterBytes;
constexpr size_t kMappingBytes = kGuardBytes + kStackBytes + kGuardBytes;
constexpr size_t kMaxIdleFibers = 64;

// Tells Boost that the stack is not its to free.
struct BorrowedStack {
  void deallocate(boost::context::stack_context& /*stack*/) noexcept {}
};

// What the sanitizers must be told about one of the two stacks in a switch.
struct Side {
  const void* bottom = nullptr;
  size_t size = 0;
  void* fake_stack = nullptr;
  void* race_state = nullptr;
};

void Depart([[maybe_unused]] Side* from, [[maybe_unused]] const Side& to) {
#ifdef SANDGLASS_FIBER_ASAN
  __sanitizer_start_switch_fiber(from ? &from->fake_stack : nullptr, to.bottom, to.size);
#endif
}

void Arrive([[maybe_unused]] const Side& at, [[maybe_unused]] Side& from) {
#ifdef SANDGLASS_FIBER_ASAN
  __sanitizer_finish_switch_fiber(at.fake_stack, &from.bottom, &from.size);
#endif
}

// Makes AddressSanitizer report a frame that is read after its task has ended. Any walk of the
// frames reaches the outermost, so the start of the stack is enough.
void PoisonFrames([[maybe_unused]] const Fiber& fiber) {
#ifdef SANDGLASS_FIBER_ASAN
  __asan_poison_memory_region(fiber.stacks().registers.data(), Fiber::kWarmBytes);
#endif
}

void UnpoisonFrames([[maybe_unused]] const Fiber& fiber) {
#ifdef SANDGLASS_FIBER_ASAN
  __asan_unpoison_memory_region(fiber.stacks().registers.data(), Fiber::kWarmBytes);
#endif
}

}  // namespace

// Boost's fiber lives as long as the stack, and runs one task after another.
struct Fiber::Contexts {
  // The one place where stacks are switched. `other` is whichever side is not running.
  void Switch(Side& from, Side& to) {
    Depart(&from, to);
#ifdef SANDGLASS_FIBER_TSAN
    from.race_state = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.race_state, 0);
#endif
    other = std::move(other).resume();
#ifdef SANDGLASS_FIBER_TSAN
    // A fiber that has returned could not switch back for itself.
    if (!other) __tsan_switch_to_fiber(from.race_state, 0);
#endif
    Arrive(from, to);
  }

  boost::context::fiber other;
  Side outside;
  Side inside;
};

std::unique_ptr<Fiber> Fiber::Create(StackBudget* budget) {
  if (budget && budget->in_use() >= budget->limit()) return nullptr;
  void* mapping = mmap(nullptr, kMappingBytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  std::byte* limit = static_cast<std::byte*>(mapping) + kGuardBytes;
  if (mprotect(limit, kStackBytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping, kMappingBytes);
    return nullptr;
  }
  // A huge page would make the first byte touched cost 2 MB.
  madvise(limit, kStackBytes, MADV_NOHUGEPAGE);
  return std::unique_ptr<Fiber>(new Fiber(limit + Stacks::kNativeBytes, budget));
}

Fiber::Fiber(std::byte* middle, StackBudget* budget)
    : middle_(middle), budget_(budget), contexts_(std::make_unique<Contexts>()) {
  if (budget_) budget_->in_use_.fetch_add(1, std::memory_order_relaxed);
  contexts_->inside = {.bottom = stacks().native.data(), .size = Stacks::kNativeBytes};
  boost::context::stack_context stack;
  stack.sp = middle_;
  stack.size = Stacks::kNativeBytes;
  const auto run_tasks = [this](boost::context::fiber&& caller) {
    contexts_->other = std::move(caller);
    Arrive(contexts_->inside, contexts_->outside);
    while (task_) {
      task_(argument_);
      task_ = nullptr;
      Suspend();
    }
    Depart(nullptr, contexts_->outside);
    return std::move(contexts_->other);
  };
#ifdef SANDGLASS_FIBER_TSAN
  // Boost visits the new stack at once and leaves a frame there, which is not this thread's.
  void* const creator = __tsan_get_current_fiber();
  contexts_->inside.race_state = __tsan_create_fiber(0);
  __tsan_switch_to_fiber(contexts_->inside.race_state, 0);
#endif
  contexts_->other = boost::context::fiber(
      std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack),
      BorrowedStack(), run_tasks);
#ifdef SANDGLASS_FIBER_TSAN
  __tsan_switch_to_fiber(creator, 0);
#endif
}

Fiber::~Fiber() {
  assert(!suspended());
  Resume();  // With no task, it returns.
#ifdef SANDGLASS_FIBER_TSAN
  __tsan_destroy_fiber(contexts_->inside.race_state);
#endif
#ifdef SANDGLASS_FIBER_ASAN
  __asan_unpoison_memory_region(stacks().native.data(), kStackBytes);
#endif
  munmap(stacks().native.data() - kGuardBytes, kMappingBytes);
  if (budget_) budget_->in_use_.fetch_sub(1, std::memory_order_relaxed);
}

void Fiber::Start(Task task, void* argument) {
  assert(!suspended());
  task_ = task;
  argument_ = argument;
  Resume();
}

void Fiber::Resume() {
  contexts_->Switch(contexts_->outside, contexts_->inside);
}

void Fiber::Suspend() {
  contexts_->Switch(contexts_->inside, contexts_->outside);
}

Stacks Fiber::stacks() const {
  return {.native = {middle_ - Stacks::kNativeBytes, Stacks::kNativeBytes},
          .registers = {middle_, Stacks::kRegisterBytes}};
}

void Fiber::Trim() {
  madvise(middle_ - Stacks::kNativeBytes, Stacks::kNativeBytes - kWarmBytes, MADV_DONTNEED);
  madvise(middle_ + kWarmBytes, Stacks::kRegisterBytes - kWarmBytes, MADV_DONTNEED);
}

std::unique_ptr<Fiber> FiberPool::Take() {
  if (idle_.empty()) return Fiber::Create(budget_);
  std::unique_ptr<Fiber> fiber = std::move(idle_.back());
  idle_.pop_back();
  UnpoisonFrames(*fiber);
  return fiber;
}

void FiberPool::Give(std::unique_ptr<Fiber> fiber) {
  PoisonFrames(*fiber);
  if (idle_.size() < kMaxIdleFibers) idle_.push_back(std::move(fiber));
}

bool FiberPool::HasRoomForNewWork() const {
  if (!budget_) return true;
  // Another thread's idle stacks count as in use, since this thread cannot have them.
  return budget_->in_use() < budget_->limit() - budget_->limit() / 4 + idle_.size();
}

}  // namespace sandglass
