#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/session/execution.h"

namespace sandglass {

class Secrets;

// The calls that reached the host, each with the start of its arguments and of its reply.
class CallHistory {
 public:
  // `secrets` must outlive this. No text is cut in the middle of one.
  explicit CallHistory(const Secrets& secrets) : secrets_(secrets) {}

  // In order of id, with no gaps.
  void AddCall(uint32_t function, std::string_view args_json);
  void MarkSent(uint64_t id) { entries_[id - 1].sent = true; }
  void AddReply(const Reply& reply);

  std::vector<CallRecord> Records(std::span<const HostFunction> functions) const;
  size_t bytes() const { return entries_.size() * sizeof(Entry) + texts_.size(); }

 private:
  struct Preview {
    uint32_t begin = 0;
    uint16_t size = 0;
    bool cut = false;
  };
  struct Entry {
    uint32_t function = 0;
    bool sent = false;
    CallRecord::Outcome outcome = CallRecord::Outcome::kUnanswered;
    Preview args;
    Preview reply;
  };

  Preview Keep(std::string_view text);
  std::string Show(Preview preview) const;

  const Secrets& secrets_;
  std::vector<Entry> entries_;
  std::string texts_;
};

}  // namespace sandglass
