// Usage: flood ADDRESS concurrency|rate NUMBER
// Starts the typical request on one stream until it is killed, with the key in $SANDGLASS_API_KEY.
// It keeps nothing for a run, so one core can offer several times what another can serve, which
// `sandglass bench` cannot for so short a program. Run it from the project's root.

#include <absl/synchronization/mutex.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/workload_frames.h"
#include "sandglass/v1/executor.grpc.pb.h"

namespace sandglass {
namespace {

using Clock = std::chrono::steady_clock;

// Both as in `sandglass bench`, whose messages hold at most 256 KiB.
constexpr std::chrono::microseconds kBatchTime{500};
constexpr uint64_t kLargestBatch = 120;

// One of the two is 0.
struct Pace {
  uint64_t concurrency = 0;
  double runs_per_second = 0;
};

class Flood {
 public:
  Flood(const std::string& address, const std::string& key, Pace pace)
      : pace_(pace),
        stub_(v1::Executor::NewStub(
            grpc::CreateChannel(address, grpc::InsecureChannelCredentials()))) {
    context_.AddMetadata("authorization", "Bearer " + key);
    stream_ = stub_->AsyncExecute(&context_, &queue_, &is_writing_);
  }

  // Throws if the stream ends, or if a run neither gives the right result nor is refused.
  [[noreturn]] void Run() {
    stream_->Read(&response_, &response_);
    while (true) {
      void* tag = nullptr;
      bool ok = true;
      queue_.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kBatchTime);
      if (!ok) throw std::runtime_error("the stream has ended");
      if (tag == &is_writing_) is_writing_ = false;
      if (tag == &response_) {
        for (const v1::ServerFrame& frame : response_.frames()) OnFrame(frame);
        stream_->Read(&response_, &response_);
      }
      if (!is_writing_) WriteWhatIsReady();
    }
  }

 private:
  void OnFrame(const v1::ServerFrame& frame) {
    if (frame.has_call()) return AddReply(workload_, frame, replies_);
    ++ended_;
    if (frame.failed().failure().code() == "overloaded") return;
    if (frame.done().result_json() != workload_.result_json) {
      throw std::runtime_error(frame.ShortDebugString());
    }
    if (!frame.done().program_id().empty()) UseProgramId(frame.done().program_id());
  }

  void UseProgramId(const std::string& id) {
    for (v1::ClientFrame& frame : starts_) {
      frame.mutable_start()->clear_program();
      frame.mutable_start()->mutable_program()->set_id(id);
    }
  }

  uint64_t StartsDue() const {
    if (pace_.concurrency > 0) return ended_ + pace_.concurrency - started_;
    const auto elapsed = (Clock::now() - began_) / kBatchTime * kBatchTime;
    const double seconds = std::chrono::duration<double>(elapsed).count();
    return static_cast<uint64_t>(seconds * pace_.runs_per_second) - started_;
  }

  // The starts are only lent to the message, which Write has serialized when it returns.
  void WriteWhatIsReady() {
    const uint64_t count = std::min(StartsDue(), kLargestBatch);
    auto& frames = *replies_.mutable_frames();
    for (uint64_t i = 0; i < count; ++i) {
      starts_[i].set_execution_id(++started_);
      frames.UnsafeArenaAddAllocated(&starts_[i]);
    }
    if (frames.empty()) return;
    is_writing_ = true;
    stream_->Write(replies_, &is_writing_);
    for (uint64_t i = 0; i < count; ++i) frames.UnsafeArenaReleaseLast();
    frames.Clear();
  }

  const Pace pace_;
  const Workload workload_ = ReadRequest();
  const Clock::time_point began_ = Clock::now();
  std::vector<v1::ClientFrame> starts_{kLargestBatch, StartOf(workload_).frames(0)};
  v1::ExecuteRequest replies_;
  uint64_t started_ = 0;
  uint64_t ended_ = 0;

  const std::unique_ptr<v1::Executor::Stub> stub_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::ExecuteRequest, v1::ExecuteResponse>> stream_;
  // The addresses of these two are the tags of reads and writes.
  v1::ExecuteResponse response_;
  bool is_writing_ = true;
};

}  // namespace
}  // namespace sandglass

int main(int argc, char** argv) {
  using namespace sandglass;
  const std::vector<std::string> words(argv, argv + argc);
  const char* key = std::getenv("SANDGLASS_API_KEY");
  if (words.size() != 4 || (words[2] != "concurrency" && words[2] != "rate") || key == nullptr) {
    std::fputs("Usage: SANDGLASS_API_KEY=KEY flood ADDRESS concurrency|rate NUMBER\n", stderr);
    return 1;
  }
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const Pace pace = words[2] == "rate" ? Pace{.runs_per_second = std::stod(words[3])}
                                       : Pace{.concurrency = std::stoul(words[3])};
  Flood(words[1], key, pace).Run();
}
