#include "server/transport/health_service.h"

namespace sandglass::server {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

class HealthService::CheckCall final : public GrpcCall {
 public:
  CheckCall(HealthService& health, CallQueue& queue) : GrpcCall(queue), health_(health) {}

 private:
  void Request() override {
    health_.service_.RequestCheck(&context_, &request_, &responder_, queue_.get(), queue_.get(),
                                  tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<CheckCall>(health_, queue_);
    const HealthCheckResponse response = health_.StatusOf(request_.service());
    const bool known = response.status() != HealthCheckResponse::SERVICE_UNKNOWN;
    responder_.Finish(response, known ? grpc::Status::OK : grpc::Status(grpc::NOT_FOUND, ""),
                      tag(Event::kFinished));
  }

  HealthService& health_;
  HealthCheckRequest request_;
  grpc::ServerAsyncResponseWriter<HealthCheckResponse> responder_{&context_};
};

class HealthService::WatchCall final : public GrpcCall {
 public:
  WatchCall(HealthService& health, CallQueue& queue) : GrpcCall(queue), health_(health) {}

  // Any thread.
  void End() {
    writer_.WriteAndFinish(health_.StatusOf(request_.service()), {}, grpc::Status::OK,
                           tag(Event::kFinished));
  }

 private:
  void Request() override {
    health_.service_.RequestWatch(&context_, &request_, &writer_, queue_.get(), queue_.get(),
                                  tag(Event::kAccepted));
  }

  void OnAccepted() override {
    Await<WatchCall>(health_, queue_);
    writer_.Write(health_.StatusOf(request_.service()), tag(Event::kWritten));
  }

  void OnWritten(bool ok) override {
    std::unique_lock lock(health_.mutex_);
    if (ok && !cancelled_ && health_.serving_) {
      health_.watchers_.insert(Shared());
      return;
    }
    lock.unlock();
    End();
  }

  void OnCancelled() override {
    cancelled_ = true;
    std::unique_lock lock(health_.mutex_);
    if (health_.watchers_.erase(Shared()) == 0) return;
    lock.unlock();
    End();
  }

  std::shared_ptr<WatchCall> Shared() { return {shared_from_this(), this}; }

  HealthService& health_;
  HealthCheckRequest request_;
  grpc::ServerAsyncWriter<HealthCheckResponse> writer_{&context_};
  bool cancelled_ = false;
};

void HealthService::AwaitCalls(CallQueue& queue) {
  GrpcCall::Await<CheckCall>(*this, queue);
  GrpcCall::Await<WatchCall>(*this, queue);
}

void HealthService::StopServing() {
  std::unique_lock lock(mutex_);
  serving_ = false;
  const auto watchers = std::exchange(watchers_, {});
  lock.unlock();
  for (const auto& watcher : watchers) watcher->End();
}

HealthCheckResponse HealthService::StatusOf(const std::string& service_name) {
  HealthCheckResponse response;
  const std::lock_guard lock(mutex_);
  response.set_status(serving_ ? HealthCheckResponse::SERVING : HealthCheckResponse::NOT_SERVING);
  if (!service_name.empty() && service_name != service_name_) {
    response.set_status(HealthCheckResponse::SERVICE_UNKNOWN);
  }
  return response;
}

}  // namespace sandglass::server
