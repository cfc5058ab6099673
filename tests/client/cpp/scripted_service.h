#pragma once

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

#include "client/cpp/channel.h"
#include "client/cpp/failures.h"

namespace sandglass::client {

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

template <typename T>
class Mailbox {
 public:
  void Put(T item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
    filled_.notify_one();
  }

  T Take() {
    std::unique_lock lock(mutex_);
    if (!filled_.wait_for(lock, std::chrono::seconds(30), [this] { return !items_.empty(); })) {
      throw std::runtime_error("nothing came");
    }
    T item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<T> items_;
};

// A frame that the client sent, which the test answers in the server's place. A real server cannot
// be made to fail between two chosen frames.
struct SentFrame {
  v1::ClientFrame frame;
  std::shared_ptr<Mailbox<v1::ExecuteResponse>> stream;

  void Respond(const std::string& server_frame) const {
    v1::ExecuteResponse response;
    *response.add_frames() = FromText<v1::ServerFrame>(server_frame);
    response.mutable_frames(0)->set_execution_id(frame.execution_id());
    stream->Put(response);
  }
  void BreakStream() const { stream->Put({}); }
};

class ScriptedChannel : public Channel {
 public:
  explicit ScriptedChannel(Mailbox<SentFrame>& sent) : sent_(sent) {}

  v1::CompileResponse Compile(const v1::CompileRequest&) override { return {}; }
  std::unique_ptr<ChannelStream> NewStream() override { return std::make_unique<Stream>(sent_); }

 private:
  class Stream : public ChannelStream {
   public:
    explicit Stream(Mailbox<SentFrame>& sent) : sent_(sent) {}

    void Open() override {}
    bool Write(v1::ExecuteRequest request) override {
      for (const v1::ClientFrame& frame : request.frames()) sent_.Put({frame, responses_});
      return true;
    }
    void WritesDone() override { Cancel(); }
    bool Read(v1::ExecuteResponse& response) override {
      response = responses_->Take();
      return response.frames_size() > 0;
    }
    v1::Failure Finish() override { return MakeFailure(ErrorCode::kUnavailable, "broken"); }
    void Cancel() override { responses_->Put({}); }

   private:
    Mailbox<SentFrame>& sent_;
    const std::shared_ptr<Mailbox<v1::ExecuteResponse>> responses_ =
        std::make_shared<Mailbox<v1::ExecuteResponse>>();
  };

  Mailbox<SentFrame>& sent_;
};

}  // namespace sandglass::client
