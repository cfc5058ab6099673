// Linked into every program of the ThreadSanitizer build. Debian's libraries are not instrumented,
// so the sanitizer cannot see them synchronize. This tells it the orderings that gRPC promises to
// its callers, and no others, so that a race in our code does not hide behind gRPC's locks.

#include <dlfcn.h>
#include <grpc/grpc.h>

#include <memory>

// Their header comes only with the sanitizers' package, and every build lints this file.
extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);

namespace {

// The library's own version of a function that is replaced here.
template <typename Function>
Function* Original(Function* /*replacement*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

struct SliceOwner {
  void (*destroy)(void*);
  void* user_data;
};

void DestroySlice(void* argument) {
  __tsan_acquire(argument);
  const std::unique_ptr<SliceOwner> owner(static_cast<SliceOwner*>(argument));
  owner->destroy(owner->user_data);
}

}  // namespace

extern "C" {

// What precedes an operation also precedes the return of its tag.
grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t nops, void* tag,
                                      void* reserved) {
  static auto* const original = Original(grpc_call_start_batch, __func__);
  __tsan_release(tag);
  return original(call, ops, nops, tag, reserved);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline,
                                      void* reserved) {
  static auto* const original = Original(grpc_completion_queue_next, __func__);
  const grpc_event event = original(cq, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE) __tsan_acquire(event.tag);
  return event;
}

// A slice is made before it is destroyed, on whichever thread that happens.
grpc_slice grpc_slice_new_with_user_data(void* p, size_t len, void (*destroy)(void*),
                                         void* user_data) {
  static auto* const original = Original(grpc_slice_new_with_user_data, __func__);
  auto* owner = new SliceOwner{destroy, user_data};
  __tsan_release(owner);
  return original(p, len, DestroySlice, owner);
}

// `called_from_lib` skips only the calls to malloc, free, memcpy and their like that the library
// itself makes. Every access by our own code is still checked.
const char* __tsan_default_suppressions() {
  return R"(
# gRPC guards its memory with Abseil's locks and its own atomics, all unseen.
called_from_lib:libgrpc.so
called_from_lib:libgrpc++.so
called_from_lib:libgpr.so
# Under those locks it builds and reads statuses, with their payloads, times and messages.
called_from_lib:libabsl_status.so
called_from_lib:libabsl_cord.so
called_from_lib:libabsl_cord_internal.so
called_from_lib:libupb.so
called_from_lib:libabsl_time_zone.so
called_from_lib:libabsl_strings.so
# It moves each TLS connection from thread to thread in the same way.
called_from_lib:libssl.so
called_from_lib:libcrypto.so
# This part of gRPC is in a header, and reads a status that another of its threads wrote.
race:grpc::internal::CallOpClientRecvStatus::FinishOp
# Abseil's deadlock detector, its allocator and its random numbers are guarded by spin locks.
called_from_lib:libabsl_random_internal_pool_urbg.so
called_from_lib:libabsl_graphcycles_internal.so
called_from_lib:libabsl_malloc_internal.so
# Each drops a shared_ptr on a thread of its own, by an unseen atomic, before the last owner frees.
race:_Sp_counted_ptr_inplace<prometheus::
race:spdlog::logger::~logger
)";
}

}  // extern "C"
