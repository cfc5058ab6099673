#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/session/journal.h"
#include "core/vm/errors.h"

namespace sandglass {

class Promise;

// A call that the program has made, and whose reply it has not yet been given.
struct OpenCall {
  enum class Stage : uint8_t { kQueued, kSent, kAnswered };

  bool blocking() const { return promise == nullptr; }

  uint32_t function = 0;  // An index into the run's host functions.
  Stage stage = Stage::kQueued;
  bool repeated = false;           // See HostCall::repeated.
  bool reply_is_recorded = false;  // It belongs to the snapshot, and is not the program's memory.
  Promise* promise = nullptr;
  std::optional<int64_t> hold_until_ms;
  std::string args_json;
  std::vector<TraceEntry> trace;  // Where it was made.
  Reply reply;
  uint64_t digest = 0;  // Of its name and arguments, if there is a journal.
  std::optional<uint64_t> reply_digest;
};

// Open calls. They go out in the order in which they were made, so many at a time, and their
// replies come in in the order in which they arrived.
class CallQueue {
 public:
  using Calls = std::map<uint64_t, OpenCall>;
  using Entry = Calls::value_type;

  explicit CallQueue(uint64_t max_in_flight) : max_in_flight_(max_in_flight) {}

  // Ids count from 1.
  uint64_t last_id() const { return last_id_; }
  uint64_t Add(OpenCall call);
  OpenCall* Find(uint64_t id);
  const Calls& open() const { return open_; }

  // The call whose turn it is to go out, if there is room for it.
  Entry* NextToSend();
  void MarkSent(OpenCall& call);
  // Frees what only the host needed.
  void DropArguments(OpenCall& call);

  void MarkAnswered(OpenCall& call, Reply reply);
  // Gives a promise's reply its place in line. Its call may be made later, or never.
  void NoteArrival(uint64_t id) { arrivals_.push_back(id); }
  // The id of the first answered call in line, or 0.
  uint64_t NextArrival();
  OpenCall Remove(uint64_t id);
  // A piece of the work of Clear, which must follow. Returns whether any call is left.
  bool ForgetSome();
  // Forgets every open call.
  void Clear();

  size_t bytes() const { return bytes_; }
  void Trace(Tracer& tracer) const;

 private:
  static size_t BytesOf(const OpenCall& call);

  const uint64_t max_in_flight_;
  Calls open_;
  uint64_t last_id_ = 0;
  uint64_t next_to_send_ = 1;
  uint64_t in_flight_ = 0;
  std::vector<uint64_t> arrivals_;
  size_t next_arrival_ = 0;
  size_t bytes_ = 0;
};

}  // namespace sandglass
