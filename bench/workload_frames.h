// A workload's side of an Execute stream, for the load generators that use no client library.

#pragma once

#include "bench/workload.h"
#include "sandglass/v1/executor.pb.h"

namespace sandglass {

// One frame, with execution id 1.
inline v1::ExecuteRequest StartOf(const Workload& workload) {
  v1::ExecuteRequest request;
  v1::ClientFrame& frame = *request.add_frames();
  frame.set_execution_id(1);
  v1::Start& start = *frame.mutable_start();
  start.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
  start.mutable_program()->set_source(workload.source);
  start.set_args_json(workload.args_json);
  for (const auto& [name, reply] : workload.replies) {
    v1::HostFunction& function = *start.add_host_functions();
    function.set_name(name);
    function.set_returns_promise(true);
  }
  return request;
}

// Answers the call in `frame`.
inline void AddReply(const Workload& workload, const v1::ServerFrame& frame,
                     v1::ExecuteRequest& request) {
  v1::ClientFrame& answer = *request.add_frames();
  answer.set_execution_id(frame.execution_id());
  answer.mutable_reply()->set_call_id(frame.call().call_id());
  answer.mutable_reply()->set_value_json(workload.replies.at(frame.call().name()));
}

}  // namespace sandglass
