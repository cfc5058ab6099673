#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/vm/atoms.h"
#include "core/vm/heap.h"
#include "core/vm/host.h"
#include "core/vm/object.h"
#include "core/vm/realm.h"
#include "core/vm/transitions.h"

namespace sandglass {

struct Frame;
class Module;
struct Reaction;

// The memory that code runs on. Neither part need be initialized.
struct Stacks {
  // Enough for the deepest calls that the VM allows, also when it is built with sanitizers.
  static constexpr size_t kNativeBytes = size_t{8} << 20;
  static constexpr size_t kRegisterBytes = size_t{8} << 20;

  // The native stack that the VM is called on. The collector scans it from its end to the
  // current frame.
  std::span<std::byte> native;
  // For the frames of script functions. What is touched counts against the memory quota.
  std::span<std::byte> registers;
};

// One execution's engine. It belongs to one thread at a time, and may move to another whenever
// it is not running. Constructing it allocates nothing.
class Vm {
 public:
  // Calls may nest this deep. A call that passes through native code counts for four.
  static constexpr uint32_t kMaxCallDepth = 10000;

  Vm(const Realm& realm, Host& host, const HeapOptions& heap_options);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;

  // Required before anything is allocated or run, and allowed only while no script frame is live.
  // What was touched until then stops counting as memory, even if the stacks are the same.
  void SetStacks(const Stacks& stacks);
  // How much of both stacks has been touched, and counted as memory.
  size_t stack_bytes() const { return stack_bytes_counted_ + native_bytes_counted_; }
  // Forgets the calls in progress, once an exception of the host's has unwound them.
  void AbandonCalls();
  // Makes the module's atoms this execution's, and returns its entry function. The module must
  // outlive the Vm, and be loaded before any key is made; or else have been built for this Vm,
  // with nothing run since.
  Value Load(const Module& module);

  const Realm& realm() const { return realm_; }
  const Names& names() const { return realm_.names; }
  const Symbols& symbols() const { return realm_.symbols; }
  String* empty_string() const { return names().empty.AsString(); }
  Host& host() const { return host_; }
  Heap& heap() { return heap_; }
  const Heap& heap() const { return heap_; }
  Atoms& atoms() { return atoms_; }
  const Atoms& atoms() const { return atoms_; }
  Value& slot(ExecutionSlot id) { return slots_[static_cast<size_t>(id)]; }

  // The property key with this text. The first takes UTF-8.
  PropertyKey Key(std::string_view text);
  PropertyKey Key(StringView text);

  // Fuel. A unit is about one statement or call: some 5 ns. Pay before working, or in chunks of
  // at most a millisecond. Paying may suspend the fiber or throw Abort, but runs no script.
  void Charge(uint64_t units) {
    fuel_ -= static_cast<int64_t>(units < kMaxCharge ? units : kMaxCharge);
    if (fuel_ < 0) [[unlikely]] {
      host_.Refuel();
    }
  }
  // For copying, comparing or scanning at the speed of memcpy.
  void ChargeBytes(uint64_t bytes) { Charge(bytes / 64); }
  // For a simple loop over code units or array elements.
  void ChargeElements(uint64_t elements) { Charge(elements / 8); }
  // What is left of the current slice. Straight-line code is paid for ahead, and what a branch
  // skips is given back, so this may also rise.
  int64_t fuel() const { return fuel_; }
  // Starts a slice.
  void set_fuel(int64_t fuel) {
    fuel_ = fuel;
    prepaid_depth_ = UINT32_MAX;
    prepaid_fuel_spent_ = 0;
  }

  // Adds or replaces a global, also hiding a built-in one.
  void DefineGlobal(PropertyKey name, Value value);
  // The top-level bindings of a session's chunks, as properties, which hide globals. A value is
  // Empty until it is initialized, and a constant is not writable.
  Object* lexicals();

  // The innermost script frame, or null.
  Frame* frame() const { return frame_; }

 private:
  // The parts of the engine, each in its own file.
  friend class Errors;
  friend class Globals;
  friend class Heap;
  friend class InlineCaches;
  friend class Interpreter;
  friend class JobQueue;
  friend class ObjectStorage;
  friend class RecursionGuard;
  friend struct Shape;

  static constexpr uint64_t kMaxCharge = uint64_t{1} << 56;

  void TraceRoots(Tracer& tracer);
  void ForgetUnmarked();

  int64_t fuel_ = 0;
  Frame* frame_ = nullptr;
  std::byte* register_limit_ = nullptr;  // The end of the part that has been paid for.
  // Changes whenever a watched object's properties do, which ends the caches that rely on one.
  uint32_t epoch_ = 1;
  // Frames up to this depth may have paid, in an earlier slice, for code that they have yet to run.
  uint32_t prepaid_depth_ = 0;
  Heap heap_;
  const Realm& realm_;
  Host& host_;
  Stacks stacks_;
  size_t stack_bytes_counted_ = 0;
  size_t native_bytes_counted_ = 0;
  uint32_t prepaid_fuel_spent_ = 0;  // At most, by those that have been left in this slice.
  uint32_t native_depth_ = 0;
  uint32_t native_depth_at_throw_ = 0;
  Atoms atoms_;
  Transitions transitions_;
  Bytes* shared_cache_ = nullptr;
  uint32_t cache_misses_ = 0;
  Object* globals_ = nullptr;
  Object* lexicals_ = nullptr;
  bool globals_exposed_ = false;
  Value exception_;
  Value discarded_;     // Where a setter's result goes.
  Value throw_origin_;  // The last thrown value that was no Error, and its trace; or undefined.
  Reaction* first_job_ = nullptr;
  Reaction* last_job_ = nullptr;
  Array* rejections_ = nullptr;
  Value slots_[static_cast<size_t>(ExecutionSlot::kCount)];
  std::vector<const Module*> borrowing_modules_;
};

// Counts one level of native recursion on a program's data, and throws a RangeError when there
// are too many.
class RecursionGuard {
 public:
  static constexpr uint32_t kMaxDepth = 5000;

  explicit RecursionGuard(Vm& vm);
  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;
  ~RecursionGuard() { --vm_.native_depth_; }

  // The backstop: counts the touched native stack as memory, and throws before it runs out.
  static void CheckNativeStack(Vm& vm);

 private:
  Vm& vm_;
};

// The shape for an instance that `new_target` asked for, which may be a subclass. With undefined,
// the usual shape. May run script.
Shape* InstanceShape(Vm& vm, Intrinsic id, Value new_target);

template <typename T>
T* NewInstance(Vm& vm, Intrinsic id, Value new_target = {}) {
  return static_cast<T*>(Object::Allocate(vm, InstanceShape(vm, id, new_target)));
}

inline bool HasUsualShape(const Vm& vm, const Object* object, Intrinsic id) {
  return object->shape() == vm.realm()[id].instance_shape;
}

}  // namespace sandglass
