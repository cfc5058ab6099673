#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "sandglass/v1/execution.pb.h"

namespace sandglass::cli {

// Puts host calls to whoever is at the other end of the standard streams: a program, in events,
// or else a person. Standard input is read only while a call waits. Any thread.
class Conversation {
 public:
  explicit Conversation(bool in_json) : in_json_(in_json) {}

  // Does nothing if the call is waiting already.
  void Ask(const v1::Call& call);

  // Blocks until there is a call and it is answered. Throws CommandError if the input ends first,
  // or if a program sends anything else.
  v1::Reply NextReply();

 private:
  const bool in_json_;

  std::mutex mutex_;
  std::map<uint64_t, v1::Call> waiting_;  // By id. Guarded by mutex_.
  std::condition_variable asked_;
};

}  // namespace sandglass::cli
