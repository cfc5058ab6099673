// Usage: bare_server THREADS
// The least that a gRPC server can do for call_load: with a completion queue for each thread, it
// parses each request and answers with the frame that sandglassd would send, but runs no program.
// Run it from the project's root. It prints its address.

#include <absl/synchronization/mutex.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <cstdio>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bench/workload.h"
#include "sandglass/v1/executor.grpc.pb.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

constexpr int kAcceptors = 8;

// The frames that a run of the request sends: its calls, and then its result.
std::vector<v1::ServerFrame> RecordFrames() {
  const Workload request = ReadRequest();
  RunOptions options{.args_json = request.args_json};
  for (const auto& [name, reply] : request.replies) {
    options.host_functions.push_back({name, /*returns_promise=*/true});
  }
  Execution execution(CompileForTest(request.source), std::move(options));
  TestEmbedder embedder;
  std::vector<v1::ServerFrame> frames;
  RunToEnd(execution, embedder, [&](const SeenCall& seen) {
    v1::Call& call = *frames.emplace_back().mutable_call();
    call.set_call_id(seen.id);
    call.set_name(seen.name);
    call.set_args_json(seen.args_json);
    return Reply{.text = request.replies.at(seen.name)};
  });
  v1::Done& done = *frames.emplace_back().mutable_done();
  done.set_result_json(execution.result_json());
  done.mutable_usage()->set_fuel(execution.usage().fuel);
  return frames;
}

struct Loop {
  v1::Executor::AsyncService& service;
  std::unique_ptr<grpc::ServerCompletionQueue> queue;
  const std::vector<v1::ServerFrame> frames = RecordFrames();
};

// Owns itself, and is the tag of its one pending operation.
class Call {
 public:
  explicit Call(Loop& loop) : loop_(loop) {}
  virtual ~Call() = default;

  // Returns false when the call is over.
  virtual bool Proceed(bool ok) = 0;

 protected:
  Loop& loop_;
  grpc::ServerContext context_;
};

class RunCall final : public Call {
 public:
  explicit RunCall(Loop& loop) : Call(loop) {
    loop.service.RequestRun(&context_, &request_, &writer_, loop.queue.get(), loop.queue.get(),
                            this);
  }

  bool Proceed(bool /*ok*/) override {
    if (std::exchange(answered_, true)) return false;
    new RunCall(loop_);
    v1::RunResponse response;
    response.set_result_json("3");
    response.mutable_usage()->set_fuel(1);
    response.set_program_id(std::string(64, '0'));
    writer_.Finish(response, grpc::Status::OK, this);
    return true;
  }

 private:
  v1::RunRequest request_;
  grpc::ServerAsyncResponseWriter<v1::RunResponse> writer_{&context_};
  bool answered_ = false;
};

class ExecuteCall final : public Call {
 public:
  explicit ExecuteCall(Loop& loop) : Call(loop) {
    loop.service.RequestExecute(&context_, &stream_, loop.queue.get(), loop.queue.get(), this);
  }

  bool Proceed(bool ok) override {
    if (pending_ == Step::kFinish) return false;
    if (pending_ == Step::kAccept) new ExecuteCall(loop_);
    if (!ok) {
      pending_ = Step::kFinish;
      stream_.Finish(grpc::Status::OK, this);
    } else if (pending_ == Step::kRead) {
      pending_ = Step::kWrite;
      stream_.Write(Answer(), this);
    } else {
      pending_ = Step::kRead;
      stream_.Read(&request_, this);
    }
    return true;
  }

 private:
  enum class Step { kAccept, kRead, kWrite, kFinish };

  // Call ids count from 1, so the reply to call N is followed by frame N.
  v1::ExecuteResponse Answer() const {
    v1::ExecuteResponse response;
    for (const v1::ClientFrame& frame : request_.frames()) {
      v1::ServerFrame& answer = *response.add_frames() = loop_.frames.at(frame.reply().call_id());
      answer.set_execution_id(frame.execution_id());
    }
    return response;
  }

  v1::ExecuteRequest request_;
  grpc::ServerAsyncReaderWriter<v1::ExecuteResponse, v1::ExecuteRequest> stream_{&context_};
  Step pending_ = Step::kAccept;
};

void Drive(Loop& loop) {
  for (int i = 0; i < kAcceptors; ++i) {
    new RunCall(loop);
    new ExecuteCall(loop);
  }
  void* tag = nullptr;
  for (bool ok = false; loop.queue->Next(&tag, &ok);) {
    auto* call = static_cast<Call*>(tag);
    if (!call->Proceed(ok)) delete call;
  }
}

void Serve(size_t thread_count) {
  // The settings that make gRPC cheaper for sandglassd.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::ServerBuilder builder;
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);

  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  v1::Executor::AsyncService service;
  builder.RegisterService(&service);
  std::vector<Loop> loops;
  while (loops.size() < thread_count) loops.push_back({service, builder.AddCompletionQueue()});
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  std::printf("127.0.0.1:%d\n", port);
  std::fflush(stdout);

  std::vector<std::jthread> threads;
  for (Loop& loop : loops) threads.emplace_back([&loop] { Drive(loop); });
}

}  // namespace
}  // namespace sandglass

int main(int argc, char** argv) {
  sandglass::Serve(argc > 1 ? std::stoul(argv[1]) : 1);
}
