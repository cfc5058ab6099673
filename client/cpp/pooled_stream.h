#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "client/cpp/channel.h"
#include "client/cpp/task_loop.h"

namespace sandglass::client {

// A stream that many runs share. It has a thread to read and one to write, so no method blocks,
// and frames that wait for the writer go out as one message. Its methods are for the loop's thread.
class PooledStream {
 public:
  // Called on the loop's thread. `on_end` comes last, and once: the frames after the first
  // `frames_sent` never left. The stream must live until then, or until the loop has stopped.
  struct Events {
    std::function<void(v1::ExecuteResponse&)> on_response;
    std::function<void(const v1::Failure& reason, uint64_t frames_sent)> on_end;
  };

  PooledStream(std::unique_ptr<ChannelStream> stream, TaskLoop& loop, Events events);
  ~PooledStream();

  void Send(v1::ClientFrame frame);
  uint64_t frames_queued() const { return frames_queued_; }
  // Tells the server that no more frames follow those sent.
  void Close();

 private:
  void ReadAll();
  void WriteAll();

  const std::unique_ptr<ChannelStream> stream_;
  TaskLoop& loop_;
  const Events events_;
  uint64_t frames_queued_ = 0;
  uint64_t frames_sent_ = 0;  // The writer's, until it has been joined.

  std::mutex mutex_;
  // Guarded by mutex_.
  std::deque<v1::ExecuteRequest> outbox_;
  size_t last_request_bytes_ = 0;
  bool closing_ = false;

  // Shared with a posted task, which may outlive the stream.
  const std::shared_ptr<std::condition_variable> writable_ =
      std::make_shared<std::condition_variable>();
  std::thread reader_;
};

}  // namespace sandglass::client
