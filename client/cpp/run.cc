#include "client/cpp/run.h"

#include "client/cpp/active_run.h"
#include "client/cpp/failures.h"
#include "client/cpp/task_loop.h"

namespace sandglass::client {

template <typename Action>
void RunHandle::Post(Action action) const {
  if (!loop_) return;
  loop_->Post([weak = run_, action = std::move(action)]() mutable {
    if (const auto run = weak.lock()) action(*run);
  });
}

void RunHandle::Return(uint64_t call_id, std::string value_json) const {
  v1::Reply reply;
  reply.set_call_id(call_id);
  if (!value_json.empty()) reply.set_value_json(std::move(value_json));
  Answer(std::move(reply));
}

void RunHandle::Throw(uint64_t call_id, std::string message) const {
  v1::Reply reply;
  reply.set_call_id(call_id);
  reply.set_error(std::move(message));
  Answer(std::move(reply));
}

void RunHandle::Answer(v1::Reply reply) const {
  Post([reply = std::move(reply)](ActiveRun& run) mutable { run.Answer(std::move(reply)); });
}

void RunHandle::AddFuel(uint64_t fuel) const {
  Post([fuel](ActiveRun& run) { run.AddFuel(fuel); });
}

void RunHandle::Stop(v1::Failure failure) const {
  Post([failure = std::move(failure)](ActiveRun& run) { run.Stop(failure); });
}

void RunHandle::Cancel() const {
  Stop(MakeFailure(ErrorCode::kCancelled, "the caller cancelled the run"));
}

}  // namespace sandglass::client
