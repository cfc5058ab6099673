// The record from which an execution can be continued elsewhere: each input that is not in its
// request, and a digest of each output, in order. Replies are kept beside it, by call id.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sandglass {

// The numbers are part of the snapshot format, and never change.
enum class JournalKind : uint8_t {
  kSeed = 1,   // value: the random seed. Always first.
  kClock = 2,  // From the program's clock reading number `subject` on, the time is `value` ms.
  kCall = 3,   // Call `subject` was made. value: a digest of its name and arguments.
  kReply = 4,  // The reply to call `subject` reached the program. value: a digest of it.
  kTimer = 5,  // Timer `subject` ran.
  kLog = 6,    // A line was logged. A replay does not log it again.

  // A session's commands. `subject` and `value` tell where the session stood: the number of
  // statements that it had reached; and 0 if it stood before the last of them, or else 1 more than
  // the number of its clock readings.
  kParse = 7,            // text: the chunk's source.
  kStop = 8,             // The session stopped running.
  kReset = 9,            // Session::Reset.
  kResetCode = 10,       // Session::ResetCode.
  kBind = 11,            // text: the function's name, and then ":async" if it returns a promise.
  kSetInstruction = 12,  // text: "CHUNK:OFFSET" of a statement, or "CHUNK" for its start.
};

struct JournalEntry {
  JournalKind kind = JournalKind::kSeed;
  uint64_t subject = 0;
  uint64_t value = 0;
  std::string text;

  bool operator==(const JournalEntry&) const = default;
};

// The host's answer to a call.
struct Reply {
  uint64_t call_id = 0;
  bool is_error = false;
  std::string text;  // JSON, or empty for `undefined`; or the error's message.
};

// What a run had got to. Any prefix of its journal will do, provided that every call which the
// host has acted on is in it. `replies` must hold each reply that the journal names, and may hold
// more, in the order that they were sent.
struct Replay {
  std::vector<JournalEntry> journal;
  std::vector<Reply> replies;
};

}  // namespace sandglass
