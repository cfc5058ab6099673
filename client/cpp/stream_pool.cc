#include "client/cpp/stream_pool.h"

#include <algorithm>

#include "client/cpp/active_run.h"
#include "client/cpp/failures.h"

namespace sandglass::client {
namespace {

constexpr size_t kMaxRememberedProgramBytes = 16 << 20;

}  // namespace

void StreamPool::Seat::Send(v1::ClientFrame frame) const {
  frame.set_execution_id(execution_id);
  lane->stream->Send(std::move(frame));
}

uint32_t StreamPool::max_retries() const {
  if (ever_reached_) return options_.max_retries;
  return std::min<uint32_t>(options_.max_retries,
                            options_.streams * (channel_.address_count() - 1));
}

void StreamPool::AbandonRuns() {
  while (!runs_.empty()) {
    const std::shared_ptr<ActiveRun> run = *runs_.begin();
    run->Fail(MakeFailure(ErrorCode::kCancelled, "the client was closed"));
  }
}

StreamPool::Seat StreamPool::Join(ActiveRun& run) {
  Lane* best = nullptr;
  size_t usable = 0;
  for (Lane& lane : lanes_) {
    if (lane.draining) continue;
    ++usable;
    if (!best || lane.runs.size() < best->runs.size()) best = &lane;
  }
  if (!best || (!best->runs.empty() && usable < options_.streams)) best = &OpenLane();
  best->runs.emplace(++last_execution_id_, &run);
  return {best, last_execution_id_, best->stream->frames_queued()};
}

void StreamPool::Leave(Seat seat) {
  seat.lane->runs.erase(seat.execution_id);
  CloseIfDrained(*seat.lane);
}

StreamPool::Lane& StreamPool::OpenLane() {
  const auto lane = lanes_.emplace(lanes_.end());
  PooledStream::Events events{
      .on_response = [this, lane](v1::ExecuteResponse& response) { Deliver(*lane, response); },
      .on_end =
          [this, lane](const v1::Failure& reason, uint64_t frames_sent) {
            lane->draining = true;
            while (!lane->runs.empty()) {
              lane->runs.begin()->second->shared_from_this()->OnStreamEnd(reason, frames_sent);
            }
            lanes_.erase(lane);
          },
  };
  lane->stream = std::make_unique<PooledStream>(channel_.NewStream(), *loop_, std::move(events));
  return *lane;
}

void StreamPool::Deliver(Lane& lane, v1::ExecuteResponse& response) {
  ever_reached_ = true;
  for (v1::ServerFrame& frame : *response.mutable_frames()) {
    if (frame.has_draining()) {
      lane.draining = true;
      if (frame.draining().has_highest_execution_id()) {
        lane.highest_id_run = frame.draining().highest_execution_id();
      }
      CloseIfDrained(lane);
    }
    const auto run = lane.runs.find(frame.execution_id());
    if (run != lane.runs.end()) run->second->shared_from_this()->OnFrame(frame);
  }
}

void StreamPool::CloseIfDrained(Lane& lane) {
  if (lane.draining && lane.runs.empty()) lane.stream->Close();
}

const std::string* StreamPool::FindProgramId(const std::string& program) const {
  const auto found = program_ids_.find(program);
  return found == program_ids_.end() ? nullptr : &found->second;
}

void StreamPool::RememberProgramId(std::string program, std::string id) {
  program_bytes_ += program.size();
  if (program_bytes_ > kMaxRememberedProgramBytes) {
    program_ids_.clear();
    program_bytes_ = program.size();
  }
  program_ids_.insert_or_assign(std::move(program), std::move(id));
}

}  // namespace sandglass::client
