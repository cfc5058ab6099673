// Promises and the job queue.

#pragma once

#include <cstdint>

#include "core/vm/object.h"

namespace sandglass {

// Runs as a job once a promise has settled. If it throws, the exception leaves RunJobs.
using ReactionHandler = void (*)(Vm& vm, const struct Reaction& reaction);

// Waits in a promise's list, and then in the job queue.
struct Reaction : Cell {
  static constexpr uint8_t kRejected = 4;

  static Reaction* New(Vm& vm, ReactionHandler handler, Value first = {}, Value second = {},
                       Value third = {});

  bool rejected() const { return Has(kRejected); }

  Reaction* next;
  ReactionHandler handler;
  Value outcome;     // The promise's value or reason.
  Value context[3];  // For the handler.
};

class Promise : public Object {
 public:
  static const ObjectClass kClass;
  enum class State : uint8_t { kPending, kFulfilled, kRejected };

  struct Resolvers {
    Value resolve;
    Value reject;
  };

  // NewInstance<Promise> makes a pending one too.
  static Promise* New(Vm& vm);
  // Promise.resolve(value).
  static Promise* From(Vm& vm, Value value);

  // Call one of these once. Resolve follows a thenable, and never throws a script exception.
  void Resolve(Vm& vm, Value resolution);
  void Reject(Vm& vm, Value reason);
  // The pair of functions that an executor is given, which together take effect once.
  Resolvers NewResolvers(Vm& vm);

  // Runs `reaction` as a job when this has settled, and counts a rejection as handled.
  void Subscribe(Vm& vm, Reaction* reaction);
  // then(), settling `derived`. A handler that is not callable passes the outcome on.
  void Then(Vm& vm, Value on_fulfilled, Value on_rejected, Promise* derived);

  State state() const { return state_; }
  Value outcome() const { return outcome_; }
  bool handled() const { return handled_; }
  void Trace(Tracer& tracer) const;

 private:
  void Settle(Vm& vm, State state, Value outcome);

  Value outcome_;
  Reaction* reactions_;  // Newest first.
  State state_;
  bool handled_;
};

// `await value`, for C++. Throws if reading a promise's `constructor` does.
void Await(Vm& vm, Value value, Reaction* reaction);

void EnqueueJob(Vm& vm, Reaction* job);
bool HasJobs(const Vm& vm);
// Runs the oldest job. Requires HasJobs.
void RunNextJob(Vm& vm);
// The earliest rejected promise that nothing has subscribed to, or null.
Promise* FirstUnhandledRejection(Vm& vm);

}  // namespace sandglass
