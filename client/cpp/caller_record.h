#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "sandglass/v1/caller.pb.h"
#include "sandglass/v1/journal.pb.h"

namespace sandglass::client {

// A snapshot from the Python or TypeScript client carries a CallerRecord as unknown fields. Those
// clients take a call that it does not list for one that no tool has had, so whoever continues the
// snapshot keeps it up to date. Of two entries for one call, the later counts.
class CallerRecordKeeper {
 public:
  CallerRecordKeeper() = default;
  explicit CallerRecordKeeper(const v1::Snapshot& snapshot);

  // These give an addition to the snapshot, or nothing if it needs none.
  std::optional<v1::Snapshot> NoteCall(const v1::Call& call);
  std::optional<v1::Snapshot> NoteReply(const v1::Reply& reply);

 private:
  std::string run_id_;  // Empty if the snapshot has no CallerRecord.
  std::unordered_map<uint64_t, v1::RecordedCall> calls_;
};

// The record is never sent to a server.
void RemoveCallerRecord(v1::Snapshot& snapshot);

}  // namespace sandglass::client
