#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/session/call_history.h"
#include "core/session/call_queue.h"
#include "core/session/execution.h"
#include "core/session/journal_keeper.h"

namespace sandglass {

// Takes calls to the embedder and replies back, by way of the journal. During a replay nothing
// goes out, and the replies are the recorded ones.
class HostCalls {
 public:
  // `secrets` and `options` must outlive this, and may both grow. With `keep_arguments`, those of a
  // call that is out can still be read from queue().
  HostCalls(const RunOptions& options, JournalKeeper& journal, const Secrets& secrets,
            bool keep_arguments);

  // Before anything else, if there is a replay of `journalled_calls` calls. False if a reply is to
  // none of them.
  [[nodiscard]] bool AddRecordedReplies(std::vector<Reply> replies, uint64_t journalled_calls);

  // Journals and queues a call, and returns its id. With a journal, the call has its digest.
  uint64_t Make(OpenCall call);
  // Sends the calls whose turn has come.
  void Send(Embedder& embedder);
  // When the call whose turn it is may go, if it is being held.
  std::optional<int64_t> held_until_ms();

  bool AwaitsReply(uint64_t id);
  // Requires AwaitsReply.
  void Answer(Reply reply);
  // Takes the digest of a reply that is about to be taken, if the journal needs it. Returns whether
  // that gave way; if so, the caller must decide afresh what comes next.
  [[nodiscard]] bool DigestReply(Vm& vm, uint64_t id);
  // Journals that an answered call's reply reaches the program, and closes the call. In a replay,
  // ends the run unless that is what comes next. Requires DigestReply.
  OpenCall Take(uint64_t id);

  CallQueue& queue() { return queue_; }
  const CallQueue& queue() const { return queue_; }
  const CallHistory& history() const { return history_; }
  size_t bytes() const { return queue_.bytes() + history_.bytes() + early_bytes_; }

 private:
  struct EarlyReply {
    size_t counted_bytes() const { return is_recorded ? 0 : reply.text.capacity(); }

    Reply reply;
    bool is_recorded;  // As OpenCall::reply_is_recorded.
  };

  void KeepEarly(EarlyReply early);
  void MarkAnswered(OpenCall& call, Reply reply);

  const RunOptions& options_;
  JournalKeeper& journal_;
  const bool keep_arguments_;
  CallQueue queue_;
  CallHistory history_;
  uint64_t journalled_calls_ = 0;
  std::map<uint64_t, EarlyReply> early_replies_;  // To calls that the replay has yet to make.
  size_t early_bytes_ = 0;
};

}  // namespace sandglass
