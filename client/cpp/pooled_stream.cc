#include "client/cpp/pooled_stream.h"

namespace sandglass::client {
namespace {

// A message holds more than this only if it has a single frame.
constexpr size_t kMaxBatchBytes = 256 << 10;

}  // namespace

PooledStream::PooledStream(std::unique_ptr<ChannelStream> stream, TaskLoop& loop, Events events)
    : stream_(std::move(stream)),
      loop_(loop),
      events_(std::move(events)),
      reader_([this] { ReadAll(); }) {}

PooledStream::~PooledStream() {
  stream_->Cancel();
  reader_.join();
}

void PooledStream::Send(v1::ClientFrame frame) {
  ++frames_queued_;
  const size_t bytes = frame.ByteSizeLong();
  const std::lock_guard lock(mutex_);
  if (closing_) return;
  // Waking the writer after the tasks that are ready lets their frames join this one.
  if (outbox_.empty()) loop_.Post([writable = writable_] { writable->notify_one(); });
  if (outbox_.empty() || last_request_bytes_ + bytes > kMaxBatchBytes) {
    outbox_.emplace_back();
    last_request_bytes_ = 0;
  }
  last_request_bytes_ += bytes;
  *outbox_.back().add_frames() = std::move(frame);
}

void PooledStream::Close() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  writable_->notify_one();
}

void PooledStream::ReadAll() {
  stream_->Open();
  std::thread writer([this] { WriteAll(); });
  for (v1::ExecuteResponse response; stream_->Read(response); response.Clear()) {
    loop_.Post([this, response = std::move(response)]() mutable { events_.on_response(response); });
  }
  Close();
  writer.join();
  loop_.Post([on_end = events_.on_end, reason = stream_->Finish(), sent = frames_sent_] {
    on_end(reason, sent);
  });
}

void PooledStream::WriteAll() {
  while (true) {
    std::unique_lock lock(mutex_);
    writable_->wait(lock, [this] { return closing_ || !outbox_.empty(); });
    if (outbox_.empty()) break;
    v1::ExecuteRequest request = std::move(outbox_.front());
    outbox_.pop_front();
    lock.unlock();
    const int frames = request.frames_size();
    const bool written = stream_->Write(std::move(request));
    // On a stream that was working, a write may have got through although it failed.
    if (written || frames_sent_ > 0) frames_sent_ += frames;
    if (!written) return;
  }
  stream_->WritesDone();
}

}  // namespace sandglass::client
