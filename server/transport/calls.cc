#include "server/transport/calls.h"

#include <grpcpp/security/auth_context.h>
#include <grpcpp/server_context.h>
#include <strings.h>

#include <memory>
#include <string>
#include <utility>

#include "server/service/from_wire.h"
#include "server/tenants/api_key.h"

namespace sandglass::server {
namespace {

// Calls of each kind that a queue is ready for. gRPC holds further ones, more slowly.
constexpr int kAcceptors = 8;

constexpr std::string_view kUnparsableMessage =
    "The message does not parse. Its strings must be valid UTF-8.";

// What the calls of one completion queue share. Used only on its thread.
struct Loop {
  RawExecutor& executor;
  grpc::ServerCompletionQueue& queue;
  Service& service;
  bool verifies_clients;
  Worker worker;
};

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
bool Parse(grpc::ByteBuffer& buffer, Message& message) {
  return grpc::SerializationTraits<Message>::Deserialize(&buffer, &message).ok();
}

// A call owns itself until gRPC has returned all its tags. They come back on the loop's thread,
// whichever thread began the operation.
class GrpcCall : public std::enable_shared_from_this<GrpcCall> {
 public:
  enum class Event : uint8_t { kAccepted, kRead, kWritten, kFinished, kOver };
  struct Tag {
    GrpcCall* call;
    Event event;
  };

  explicit GrpcCall(Loop& loop) : loop_(loop) {}
  virtual ~GrpcCall() = default;

  template <typename Kind>
  static void Await(Loop& loop) {
    const std::shared_ptr<GrpcCall> call = std::make_shared<Kind>(loop);
    call->self_ = call;
    call->context_.AsyncNotifyWhenDone(call->tag(Event::kOver));
    call->Request();
  }

  void Handle(Event event, bool ok) {
    switch (event) {
      case Event::kAccepted:
        if (!ok) break;      // The server is shutting down, and no other tag will come.
        pending_tags_ += 2;  // kFinished and kOver.
        OnAccepted();
        break;
      case Event::kRead:
        OnRead(ok);
        break;
      case Event::kWritten:
        return stream_->OnWritten(ok);  // Always followed by kFinished.
      case Event::kFinished:
        break;
      case Event::kOver:
        if (stream_ && context_.IsCancelled()) stream_->Close(CallEnd::kCancelled, "");
        break;
    }
    if (--pending_tags_ == 0) {
      stream_.reset();
      self_.reset();
    }
  }

 protected:
  virtual void Request() = 0;
  virtual void OnAccepted() = 0;
  virtual void OnRead(bool /*ok*/) {}

  void* tag(Event event) { return &tags_[static_cast<size_t>(event)]; }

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
  grpc::ServerContext context_;
  grpc::ByteBuffer received_;
  std::shared_ptr<Stream> stream_;  // Null for Compile, and if the call was refused.
  int pending_tags_ = 1;

 private:
  std::optional<std::string_view> Metadata(const char* name) const {
    const auto found = context_.client_metadata().find(name);
    if (found == context_.client_metadata().end()) return std::nullopt;
    return std::string_view(found->second.data(), found->second.size());
  }

  std::shared_ptr<GrpcCall> self_;
  Tag tags_[5] = {{this, Event::kAccepted},
                  {this, Event::kRead},
                  {this, Event::kWritten},
                  {this, Event::kFinished},
                  {this, Event::kOver}};
};

class UnaryCall : public GrpcCall {
 public:
  using GrpcCall::GrpcCall;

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
    loop_.executor.RequestCompile(&context_, &received_, &responder_, &loop_.queue, &loop_.queue,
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
    loop_.executor.RequestRun(&context_, &received_, &responder_, &loop_.queue, &loop_.queue,
                              tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<RunCall>(loop_);
    v1::RunRequest request;
    if (!ReadRequest(request)) return;
    stream_ = loop_.service.Run(Identify(), request, loop_.worker, Responder<v1::RunResponse>());
  }
};

class ExecuteCall final : public GrpcCall, public Transport {
 public:
  using GrpcCall::GrpcCall;

 private:
  void Request() override {
    loop_.executor.RequestExecute(&context_, &wire_, &loop_.queue, &loop_.queue,
                                  tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<ExecuteCall>(loop_);
    stream_ = loop_.service.Execute(Identify(), {shared_from_this(), this});
    if (stream_) Read();
  }

  void Read() {
    ++pending_tags_;
    wire_.Read(&received_, tag(Event::kRead));
  }

  void OnRead(bool ok) override {
    if (!ok) return stream_->EndInput();
    v1::ExecuteRequest request;
    if (!Parse(received_, request)) return stream_->Close(CallEnd::kMalformed, kUnparsableMessage);
    Read();
    stream_->Receive(request, loop_.worker);
  }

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

void ServeCalls(RawExecutor& executor, grpc::ServerCompletionQueue& queue, Service& service,
                bool verifies_clients, std::latch& accepting) {
  Loop loop{executor, queue, service, verifies_clients, Worker(service.node().stacks)};
  for (int i = 0; i < kAcceptors; ++i) {
    GrpcCall::Await<CompileCall>(loop);
    GrpcCall::Await<RunCall>(loop);
    GrpcCall::Await<ExecuteCall>(loop);
  }
  accepting.count_down();

  void* returned = nullptr;
  bool ok = false;
  while (queue.Next(&returned, &ok)) {
    const auto* tag = static_cast<GrpcCall::Tag*>(returned);
    tag->call->Handle(tag->event, ok);
  }
}

}  // namespace sandglass::server
