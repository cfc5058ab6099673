// All that an execution can reach outside itself.

#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/log_level.h"
#include "core/session/journal.h"

namespace sandglass {

// The views last until OnCall returns.
struct HostCall {
  uint64_t id = 0;  // From 1, in the order that the program made them. A resume keeps them.
  std::string_view name;
  std::string_view args_json;  // An array.
  bool blocking = false;
  // The replayed journal already has this call but no reply to it, so the host may have acted.
  bool repeated = false;
};

// Called only during Run, on its thread. The methods must not throw, and may use 64 KB of stack.
// Of the execution's own methods they may call only Answer.
class Embedder {
 public:
  virtual ~Embedder() = default;

  // Milliseconds since the Unix epoch. Asked only of programs that use the time or timers.
  virtual int64_t NowMs() = 0;
  virtual void OnCall(const HostCall& call) = 0;
  virtual void OnLog(LogLevel level, std::string_view text) = 0;
  // Comes before any call, log line or result that depends on the entry.
  virtual void OnJournal(const JournalEntry& /*entry*/) {}
};

}  // namespace sandglass
