// An embedder for tests, with a clock that moves only when it is told to.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/session/execution.h"
#include "core/session/program.h"

namespace sandglass {

struct SeenCall {
  uint64_t id = 0;
  std::string name;
  std::string args_json;
  bool repeated = false;
};

class TestEmbedder : public Embedder {
 public:
  int64_t NowMs() override { return now_ms; }
  void OnCall(const HostCall& call) override;
  void OnLog(LogLevel /*level*/, std::string_view text) override { logs.emplace_back(text); }
  void OnJournal(const JournalEntry& entry) override { journal.push_back(entry); }

  int64_t now_ms = 1'700'000'000'000;
  std::vector<SeenCall> calls;
  std::vector<std::string> logs;
  std::vector<JournalEntry> journal;
};

// Gives the reply to a call. It need not set `call_id`.
using Responder = std::function<Reply(const SeenCall& call)>;

// Runs to the end, answering each call in order and moving the clock to each timer.
RunState RunToEnd(Execution& execution, TestEmbedder& embedder, const Responder& respond = nullptr);

// Each throws std::runtime_error if it cannot.
std::string ReadTestFile(const std::string& path);
std::shared_ptr<const Program> CompileForTest(std::string source,
                                              Language language = Language::kSandScript);

// "CODE LINE:COLUMN: MESSAGE", and the stack on further lines.
std::string FormatFailure(const Failure& failure);

}  // namespace sandglass
