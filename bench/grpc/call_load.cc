// Usage: call_load ADDRESS unary|stream RUNS CONCURRENCY
// Makes a gRPC call for each run, as a client without a pool does: a unary Run of `1+2`, or the
// typical request on an Execute stream of its own. Run it from the project's root.

#include <absl/synchronization/mutex.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/workload_frames.h"
#include "sandglass/v1/executor.grpc.pb.h"

namespace sandglass {
namespace {

struct Connection {
  std::unique_ptr<v1::Executor::Stub> stub;
  grpc::CompletionQueue queue;
  const Workload workload = ReadRequest();
  const v1::ExecuteRequest start = StartOf(workload);
};

// The tag of its one pending operation.
class Call {
 public:
  virtual ~Call() = default;

  // Returns false when the call is over, and throws if it went wrong.
  virtual bool Proceed(bool ok) = 0;

 protected:
  void Check(bool is_right, const google::protobuf::Message& response) const {
    if (status_.ok() && is_right) return;
    throw std::runtime_error(status_.error_message() + " " + response.ShortDebugString());
  }

  grpc::ClientContext context_;
  grpc::Status status_;
};

class UnaryCall final : public Call {
 public:
  explicit UnaryCall(Connection& connection) {
    v1::RunRequest request;
    request.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
    request.mutable_program()->set_source("1+2");
    connection.stub->AsyncRun(&context_, request, &connection.queue)
        ->Finish(&response_, &status_, this);
  }

  bool Proceed(bool /*ok*/) override {
    Check(response_.result_json() == "3", response_);
    return false;
  }

 private:
  v1::RunResponse response_;
};

class StreamCall final : public Call {
 public:
  explicit StreamCall(Connection& connection) : connection_(connection) {
    context_.set_initial_metadata_corked(true);
    stream_ = connection.stub->PrepareAsyncExecute(&context_, &connection.queue);
    stream_->StartCall(nullptr);  // When corked, it only joins the first write.
    stream_->Write(connection.start, this);
  }

  bool Proceed(bool ok) override {
    if (pending_ == Step::kFinish) {
      Check(is_right_, response_);
      return false;
    }
    if (!ok || pending_ == Step::kClose) {
      pending_ = Step::kFinish;
      stream_->Finish(&status_, this);
    } else if (pending_ == Step::kWrite) {
      pending_ = Step::kRead;
      stream_->Read(&response_, this);
    } else {
      OnFrame(response_.frames(0));
    }
    return true;
  }

 private:
  enum class Step { kWrite, kRead, kClose, kFinish };

  void OnFrame(const v1::ServerFrame& frame) {
    if (!frame.has_call()) {
      is_right_ = frame.done().result_json() == connection_.workload.result_json;
      pending_ = Step::kClose;
      return stream_->WritesDone(this);
    }
    v1::ExecuteRequest request;
    AddReply(connection_.workload, frame, request);
    pending_ = Step::kWrite;
    stream_->Write(request, this);
  }

  Connection& connection_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::ExecuteRequest, v1::ExecuteResponse>> stream_;
  v1::ExecuteResponse response_;
  Step pending_ = Step::kWrite;
  bool is_right_ = false;
};

template <typename Kind>
void Generate(Connection& connection, int runs, int concurrency) {
  for (int started = 0, ended = 0; ended < runs;) {
    for (; started < runs && started - ended < concurrency; ++started) new Kind(connection);
    void* tag = nullptr;
    bool ok = false;
    connection.queue.Next(&tag, &ok);
    auto* call = static_cast<Call*>(tag);
    if (call->Proceed(ok)) continue;
    delete call;
    ++ended;
  }
}

}  // namespace
}  // namespace sandglass

int main(int argc, char** argv) {
  using namespace sandglass;
  const std::vector<std::string> words(argv, argv + argc);
  if (words.size() != 5 || (words[2] != "unary" && words[2] != "stream")) {
    std::fputs("Usage: call_load ADDRESS unary|stream RUNS CONCURRENCY\n", stderr);
    return 1;
  }
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  Connection connection{
      v1::Executor::NewStub(grpc::CreateChannel(words[1], grpc::InsecureChannelCredentials()))};
  const auto generate = words[2] == "unary" ? Generate<UnaryCall> : Generate<StreamCall>;
  generate(connection, std::stoi(words[3]), std::stoi(words[4]));
}
