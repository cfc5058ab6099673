#include "server/transport/grpc_call.h"

namespace sandglass::server {

void CallQueue::Stop() {
  const std::future<void> emptied = emptied_.get_future();
  in_use_.reset();
  emptied.wait();
  queue_->Shutdown();
  thread_.join();
}

void CallQueue::Start() {
  thread_ = std::thread([this] { Drive(); });
}

void CallQueue::Drive() {
  void* returned = nullptr;
  bool ok = false;
  while (queue_->Next(&returned, &ok)) {
    const auto& tag = *static_cast<GrpcCall::Tag*>(returned);
    tag.call->Handle(tag.event, ok);
  }
}

void GrpcCall::Handle(Event event, bool ok) {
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
      return OnWritten(ok);  // Not counted, since kFinished is still to come.
    case Event::kFinished:
      break;
    case Event::kOver:
      if (context_.IsCancelled()) OnCancelled();
      break;
  }
  if (--pending_tags_ == 0) self_.reset();
}

}  // namespace sandglass::server
