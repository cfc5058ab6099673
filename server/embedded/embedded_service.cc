#include "server/embedded/embedded_service.h"

#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "server/service/service.h"

namespace sandglass::server {
namespace {

// Holds a message until the reader takes it, so that a slow reader pauses executions.
class Handover final : public Transport {
 public:
  void Write(std::string message, Stream& stream) override {
    std::unique_lock lock(mutex_);
    if (abandoned_) {
      lock.unlock();
      return stream.OnWritten(false);
    }
    message_ = std::move(message);
    changed_.notify_all();
  }

  void Finish(CallEnd end, std::string_view message) override {
    const std::lock_guard lock(mutex_);
    error_ = end == CallEnd::kOk ? "" : message;
    changed_.notify_all();
  }

  // Blocks. Returns nothing once the stream has finished.
  std::optional<std::string> Take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return message_ || error_; });
    return std::exchange(message_, std::nullopt);
  }

  // Refuses further messages. Returns whether one was waiting, whose write the caller must end.
  bool Abandon() {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
    return std::exchange(message_, std::nullopt).has_value();
  }

  std::string error() {
    const std::lock_guard lock(mutex_);
    return error_.value_or("");
  }

 private:
  std::mutex mutex_;  // Guards all.
  std::optional<std::string> message_;
  std::optional<std::string> error_;  // Set once the stream has finished.
  bool abandoned_ = false;
  std::condition_variable changed_;
};

class LocalStream final : public EmbeddedStream {
 public:
  explicit LocalStream(Service& service)
      : worker_(service.node().stacks), stream_(service.Execute({.in_process = true}, handover_)) {}
  ~LocalStream() override { LocalStream::Cancel(); }

  void Write(v1::ExecuteRequest request) override {
    const std::lock_guard lock(write_mutex_);
    stream_->Receive(request, worker_);
  }

  void WritesDone() override {
    const std::lock_guard lock(write_mutex_);
    stream_->EndInput();
  }

  bool Read(v1::ExecuteResponse* response) override {
    const std::optional<std::string> message = handover_->Take();
    if (!message) return false;
    const bool parsed = response->ParseFromString(*message);
    if (!parsed) stream_->Close(CallEnd::kMalformed, "A frame holds text that is not UTF-8.");
    stream_->OnWritten(parsed);
    return parsed || Read(response);
  }

  void Cancel() override {
    stream_->Close(CallEnd::kCancelled, "The stream was cancelled.");
    if (handover_->Abandon()) stream_->OnWritten(false);
  }

  std::string error() const override { return handover_->error(); }

 private:
  const std::shared_ptr<Handover> handover_ = std::make_shared<Handover>();
  std::mutex write_mutex_;  // Guards the worker.
  Worker worker_;
  const std::shared_ptr<Stream> stream_;
};

TenantSettings Owner() {
  TenantSettings owner = DefaultTenant();
  owner.may_raise_quotas = true;
  owner.run.deadline_ms = kUnlimited;
  owner.run.reply_wait_ms = kUnlimited;
  owner.limits.streams = kUnlimited;
  owner.limits.memory_bytes = kUnlimited;
  owner.limits.queue_delay_ms = kUnlimited;
  return owner;
}

}  // namespace

class EmbeddedService::Impl {
 public:
  Impl() : service({.threads = std::max(std::thread::hardware_concurrency(), 1U)}, observer) {
    service.Configure({Owner()});
  }

  // Makes a unary call with a worker of its own, and waits for the response.
  template <typename Response, typename Begin>
  Response Await(Begin begin) {
    const auto promise = std::make_shared<std::promise<Response>>();
    std::future<Response> future = promise->get_future();
    Worker worker(service.node().stacks);
    begin(worker, [promise](CallEnd end, std::string_view message, Response response) {
      if (end != CallEnd::kOk) {
        response.mutable_failure()->set_code(std::string(ErrorCodeName(ErrorCode::kInternal)));
        response.mutable_failure()->set_message(std::string(message));
      }
      promise->set_value(std::move(response));
    });
    return future.get();
  }

  Observer observer;
  Service service;
};

EmbeddedService::EmbeddedService() : impl_(std::make_unique<Impl>()) {}
EmbeddedService::~EmbeddedService() = default;

v1::CompileResponse EmbeddedService::Compile(v1::CompileRequest request) {
  return impl_->Await<v1::CompileResponse>([&](Worker& worker, auto callback) {
    impl_->service.Compile({}, std::move(request), worker, std::move(callback));
  });
}

v1::RunResponse EmbeddedService::Run(v1::RunRequest request) {
  return impl_->Await<v1::RunResponse>([&](Worker& worker, auto callback) {
    impl_->service.Run({}, request, worker, std::move(callback));
  });
}

std::unique_ptr<EmbeddedStream> EmbeddedService::Execute() {
  return std::make_unique<LocalStream>(impl_->service);
}

}  // namespace sandglass::server
