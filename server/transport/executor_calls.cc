#include "server/transport/executor_calls.h"

#include <grpcpp/security/auth_context.h>
#include <grpcpp/server_context.h>
#include <strings.h>

#include <memory>
#include <string>
#include <utility>

#include "server/service/from_wire.h"
#include "server/tenants/api_key.h"
#include "server/transport/message_size.h"
#include "server/transport/skim.h"

namespace sandglass::server {
namespace {

// Calls of each kind that a queue is ready for. gRPC holds further ones, more slowly.
constexpr int kAcceptors = 8;

constexpr std::string_view kUnparsableMessage =
    "The message does not parse. Its strings must be valid UTF-8, and it may have at most a "
    "million sub-messages and list elements.";

grpc::StatusCode StatusCodeOf(CallEnd end) {
  switch (end) {
    case CallEnd::kOk:
      return grpc::OK;
    case CallEnd::kCancelled:
      return grpc::CANCELLED;
    case CallEnd::kUnauthenticated:
      return grpc::UNAUTHENTICATED;
    case CallEnd::kMalformed:
      return grpc::INVALID_ARGUMENT;
    case CallEnd::kTooManyStreams:
      return grpc::RESOURCE_EXHAUSTED;
    case CallEnd::kSilent:
    case CallEnd::kStalled:
      return grpc::DEADLINE_EXCEEDED;
  }
  return grpc::UNKNOWN;
}

grpc::Status StatusOf(CallEnd end, std::string_view message) {
  return {StatusCodeOf(end), std::string(message)};
}

grpc::ByteBuffer BufferOf(std::string bytes) {
  auto* owned = new std::string(std::move(bytes));
  const grpc::Slice slice(
      owned->data(), owned->size(), [](void* text) { delete static_cast<std::string*>(text); },
      owned);
  return {&slice, 1};
}

template <typename Message>
bool IsSafeToParse(grpc::ByteBuffer& buffer) {
  // A part takes at least two bytes.
  if (buffer.Length() <= 2 * kMaxMessageParts) return true;
  grpc::ProtoBufferReader bytes(&buffer);
  return HasFewEnoughParts(bytes, *Message::descriptor());
}

// These two leave the buffer empty.
template <typename Message>
bool Parse(grpc::ByteBuffer& buffer, Message& message) {
  return IsSafeToParse<Message>(buffer) &&
         grpc::SerializationTraits<Message>::Deserialize(&buffer, &message).ok();
}

bool ParseWithoutStarts(grpc::ByteBuffer& buffer, v1::ExecuteRequest& request) {
  grpc::ByteBuffer taken;
  taken.Swap(&buffer);
  grpc::ProtoBufferReader bytes(&taken);
  return bytes.status().ok() && IsSafeToParse<v1::ExecuteRequest>(taken) && Skim(bytes, request);
}

// A call to the Executor service.
class ExecutorCall : public GrpcCall {
 public:
  explicit ExecutorCall(Loop& loop) : GrpcCall(loop.queue), loop_(loop) {}

 protected:
  void OnCancelled() override {
    if (stream_) stream_->Close(CallEnd::kCancelled, "");
  }

  Caller Identify() const {
    Caller caller;
    if (std::optional<std::string_view> key = Metadata("authorization")) {
      constexpr std::string_view kScheme = "Bearer ";
      if (key->size() >= kScheme.size() &&
          strncasecmp(key->data(), kScheme.data(), kScheme.size()) == 0) {
        key->remove_prefix(kScheme.size());
      }
      caller.api_key_hash = HashApiKey(*key);
    }
    if (loop_.verifies_clients) {
      for (const grpc::string_ref& name : context_.auth_context()->GetPeerIdentity()) {
        caller.client_names.emplace_back(name.data(), name.size());
      }
    }
    caller.trace_id = TraceIdOf(Metadata("traceparent").value_or(""));
    return caller;
  }

  Loop& loop_;
  grpc::ByteBuffer received_;
  // Null for Compile, and if the call was refused. It owns this call until it finishes it.
  std::shared_ptr<Stream> stream_;

 private:
  std::optional<std::string_view> Metadata(const char* name) const {
    const auto found = context_.client_metadata().find(name);
    if (found == context_.client_metadata().end()) return std::nullopt;
    return std::string_view(found->second.data(), found->second.size());
  }
};

class UnaryCall : public ExecutorCall {
 public:
  using ExecutorCall::ExecutorCall;

 protected:
  // Returns false, having ended the call, if the request does not parse.
  template <typename Message>
  bool ReadRequest(Message& request) {
    if (Parse(received_, request)) return true;
    loop_.service.node().observer.OnCallEnded(CallEnd::kMalformed);
    responder_.FinishWithError(StatusOf(CallEnd::kMalformed, kUnparsableMessage),
                               tag(Event::kFinished));
    return false;
  }

  template <typename Response>
  UnaryCallback<Response> Responder() {
    return [this, self = weak_from_this()](CallEnd end, std::string_view message, Response body) {
      // The call is alive until this finishes it, and must be until gRPC returns here.
      const std::shared_ptr<GrpcCall> alive(self);
      responder_.Finish(BufferOf(body.SerializeAsString()), StatusOf(end, message),
                        tag(Event::kFinished));
    };
  }

  grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> responder_{&context_};
};

class CompileCall final : public UnaryCall {
 public:
  using UnaryCall::UnaryCall;

 private:
  void Request() override {
    loop_.executor.RequestCompile(&context_, &received_, &responder_, queue_.get(), queue_.get(),
                                  tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<CompileCall>(loop_);
    v1::CompileRequest request;
    if (!ReadRequest(request)) return;
    loop_.service.Compile(Identify(), std::move(request), loop_.worker,
                          Responder<v1::CompileResponse>());
  }
};

class RunCall final : public UnaryCall {
 public:
  using UnaryCall::UnaryCall;

 private:
  void Request() override {
    loop_.executor.RequestRun(&context_, &received_, &responder_, queue_.get(), queue_.get(),
                              tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<RunCall>(loop_);
    v1::RunRequest request;
    if (!ReadRequest(request)) return;
    stream_ = loop_.service.Run(Identify(), request, loop_.worker, Responder<v1::RunResponse>());
  }
};

class ExecuteCall final : public ExecutorCall, public Transport {
 public:
  using ExecutorCall::ExecutorCall;

 private:
  void Request() override {
    loop_.executor.RequestExecute(&context_, &wire_, queue_.get(), queue_.get(),
                                  tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<ExecuteCall>(loop_);
    stream_ = loop_.service.Execute(Identify(), {shared_from_this(), this});
    if (stream_) Read();
  }

  void Read() { wire_.Read(&received_, ReadTag()); }

  void OnRead(bool ok) override {
    if (!ok) return stream_->EndInput();
    v1::ExecuteRequest request;
    const std::optional<Refusal> refusal = stream_->tenant().RefusalInOverload(Clock::now());
    const bool parsed =
        refusal ? ParseWithoutStarts(received_, request) : Parse(received_, request);
    if (!parsed) return stream_->Close(CallEnd::kMalformed, kUnparsableMessage);
    Read();
    stream_->Receive(request, loop_.worker, Input::kContinues, refusal);
  }

  void OnWritten(bool ok) override { stream_->OnWritten(ok); }

  void Write(std::string message, Stream& /*stream*/) override {
    wire_.Write(BufferOf(std::move(message)), tag(Event::kWritten));
  }

  void Finish(CallEnd end, std::string_view message) override {
    wire_.Finish(StatusOf(end, message), tag(Event::kFinished));
  }

  void Interrupt() override { context_.TryCancel(); }

  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> wire_{&context_};
};

}  // namespace

void AwaitExecutorCalls(Loop& loop) {
  for (int i = 0; i < kAcceptors; ++i) {
    GrpcCall::Await<CompileCall>(loop);
    GrpcCall::Await<RunCall>(loop);
    GrpcCall::Await<ExecuteCall>(loop);
  }
}

}  // namespace sandglass::server
