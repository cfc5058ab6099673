#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/server_context.h>

#include <cstdint>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace sandglass::server {

// A completion queue, and the thread that handles its events.
class CallQueue {
 public:
  explicit CallQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}

  // Once calls are awaited.
  void Start();
  // After the server's shutdown, which does not wait for calls to be finished, as this does.
  void Stop();
  grpc::ServerCompletionQueue* get() { return queue_.get(); }

 private:
  friend class GrpcCall;

  void Drive();

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::promise<void> emptied_;
  // Every call holds a copy, and the last copy to go fulfils the promise.
  std::shared_ptr<void> in_use_{nullptr, [this](void*) { emptied_.set_value(); }};
  const std::weak_ptr<void> use_ = in_use_;
  std::thread thread_;
};

// A call on a completion queue. It owns itself until gRPC has returned all its tags, which happens
// on the queue's thread, whichever thread began the operation. A call that has been accepted must
// be finished exactly once, also if it is cancelled, and not during a write.
class GrpcCall : public std::enable_shared_from_this<GrpcCall> {
 public:
  explicit GrpcCall(CallQueue& queue) : queue_(queue), queue_in_use_(queue.use_) {}
  virtual ~GrpcCall() = default;

  // Makes a `Kind` that waits for the next call of its method.
  template <typename Kind, typename... Arguments>
  static void Await(Arguments&... arguments) {
    const std::shared_ptr<GrpcCall> call = std::make_shared<Kind>(arguments...);
    call->self_ = call;
    call->context_.AsyncNotifyWhenDone(call->tag(Event::kOver));
    call->Request();
  }

 protected:
  enum class Event : uint8_t { kAccepted, kRead, kWritten, kFinished, kOver };

  // Asks gRPC for a call, with the tag kAccepted.
  virtual void Request() = 0;
  virtual void OnAccepted() = 0;
  virtual void OnRead(bool /*ok*/) {}
  virtual void OnWritten(bool /*ok*/) {}
  virtual void OnCancelled() {}

  void* tag(Event event) { return &tags_[static_cast<size_t>(event)]; }
  // Only on the queue's thread. A read is counted, since it may end after the call does.
  void* ReadTag() {
    ++pending_tags_;
    return tag(Event::kRead);
  }

  CallQueue& queue_;
  const std::shared_ptr<void> queue_in_use_;  // Declared before all that refers to the server.
  grpc::ServerContext context_;

 private:
  friend class CallQueue;

  struct Tag {
    GrpcCall* call;
    Event event;
  };

  void Handle(Event event, bool ok);

  std::shared_ptr<GrpcCall> self_;
  int pending_tags_ = 1;
  Tag tags_[5] = {{this, Event::kAccepted},
                  {this, Event::kRead},
                  {this, Event::kWritten},
                  {this, Event::kFinished},
                  {this, Event::kOver}};
};

}  // namespace sandglass::server
