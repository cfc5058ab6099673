#include "server/service/unary_run.h"

#include <utility>

namespace sandglass::server {

v1::ExecuteRequest TakeStart(v1::RunRequest& request) {
  v1::ExecuteRequest message;
  v1::ClientFrame& frame = *message.add_frames();
  frame.set_execution_id(1);
  v1::Start& start = *frame.mutable_start();
  start.set_allocated_program(request.release_program());
  start.set_allocated_function(request.release_function());
  start.set_allocated_args_json(request.release_args_json());
  start.set_allocated_quotas(request.release_quotas());
  start.set_allocated_policy(request.release_policy());
  start.set_refuse_warnings(request.refuse_warnings());
  return message;
}

void RunCollector::Write(std::string message, Stream& stream) {
  v1::ExecuteResponse frames;
  const bool parsed = frames.ParseFromString(message);
  for (v1::ServerFrame& frame : *frames.mutable_frames()) {
    if (frame.has_log()) {
      response_.mutable_logs()->AddAllocated(frame.release_log());
    } else if (frame.has_done()) {
      v1::Done& done = *frame.mutable_done();
      response_.set_allocated_result_json(done.release_result_json());
      response_.set_allocated_usage(done.release_usage());
      response_.set_allocated_program_id(done.release_program_id());
    } else if (frame.has_failed()) {
      v1::Failed& failed = *frame.mutable_failed();
      response_.set_allocated_failure(failed.release_failure());
      response_.set_allocated_usage(failed.release_usage());
      response_.set_allocated_program_id(failed.release_program_id());
      response_.mutable_calls()->Swap(failed.mutable_calls());
    }
  }
  stream.OnWritten(parsed);
}

void RunCollector::Finish(CallEnd end, std::string_view message) {
  callback_(end, message, std::move(response_));
}

}  // namespace sandglass::server
