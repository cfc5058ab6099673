#include "server/transport/grpc_call.h"

namespace sandglass::server {

void GrpcCall::Drive(grpc::ServerCompletionQueue& queue) {
  void* returned = nullptr;
  bool ok = false;
  while (queue.Next(&returned, &ok)) {
    const Tag& tag = *static_cast<Tag*>(returned);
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
