#include <mutex>
#include <optional>

#include "client/playground/activity.h"

namespace sandglass::playground {
namespace {

constexpr uint64_t kFuelPerMove = 5'000'000;
constexpr uint32_t kMaxInstructions = 5000;
constexpr size_t kMaxShownLogs = 1000;

class ScriptDebugger : public Activity {
 public:
  ScriptDebugger(client::Client& client, v1::Start start, std::string source) : client_(client) {
    Open({.start = std::move(start)});
    if (!Succeeded(session_->Parse(std::move(source)))) return;
    v1::Command list;
    list.mutable_instructions()->set_count(kMaxInstructions);
    code_ = session_->Send(list).instructions();
    latest_.set_status(v1::SESSION_STATUS_RUNNING);
  }

  void Advance(const Move& move) override {
    if (latest_.has_error()) return;
    if (!move.continues) Remember();
    v1::Command command;
    v1::Breakpoints& breakpoints = *command.mutable_set_breakpoints();
    for (const uint32_t line : move.breakpoint_lines) breakpoints.add_breakpoints()->set_line(line);
    session_->Send(command);
    const v1::CommandResult result = session_->Run(kFuelPerMove, move.step);
    if (Succeeded(result)) latest_ = result.run();
  }

  void Answer(const v1::Reply& reply) override {
    Remember();
    if (Succeeded(session_->Answer(reply))) latest_.set_status(v1::SESSION_STATUS_RUNNING);
  }

  // A journal cut short replays to the place where it ended, with the same clock and random
  // numbers.
  void Back() override {
    if (history_.empty()) return;
    session_.reset();
    const Moment& moment = history_.back();
    record_.mutable_journal()->DeleteSubrange(moment.entries,
                                              record_.journal_size() - moment.entries);
    record_.mutable_replies()->DeleteSubrange(moment.replies,
                                              record_.replies_size() - moment.replies);
    logs_.resize(moment.logs);
    latest_ = moment.result;
    history_.pop_back();
    Open({.resume = record_});
  }

  void Describe(JsonObjectWriter& view) override {
    const v1::CommandResult state = session_->State();
    if (state.has_state()) view.Json("state", ToJson(state.state()));
    view.Json("run", ToJson(latest_))
        .Json("code", ToJson(code_))
        .Number("history", history_.size());
    const std::lock_guard lock(mutex_);
    view.Json("logs",
              JsonArray({logs_.end() - std::min(logs_.size(), kMaxShownLogs), logs_.end()}));
  }

 private:
  struct Moment {
    int entries = 0;
    int replies = 0;
    size_t logs = 0;
    v1::RunResult result;
  };

  void Open(client::RunSpec spec) {
    spec.on_log = [this](const v1::Log& log) {
      const std::lock_guard lock(mutex_);
      logs_.push_back(QuoteJson(log.text()));
    };
    spec.on_record = [this](const v1::Snapshot& addition) {
      const std::lock_guard lock(mutex_);
      record_.MergeFrom(addition);
      return std::nullopt;
    };
    session_.emplace(client_.OpenSession(std::move(spec)));
  }

  bool Succeeded(const v1::CommandResult& result) {
    if (!result.has_failure()) return true;
    latest_.set_status(v1::SESSION_STATUS_ERROR);
    *latest_.mutable_error() = result.failure();
    return false;
  }

  void Remember() {
    const std::lock_guard lock(mutex_);
    history_.push_back({record_.journal_size(), record_.replies_size(), logs_.size(), latest_});
  }

  client::Client& client_;
  v1::Instructions code_;
  v1::RunResult latest_;
  std::vector<Moment> history_;

  std::mutex mutex_;
  // Guarded by mutex_ while there is a session.
  v1::Snapshot record_;
  std::vector<std::string> logs_;

  std::optional<client::Session> session_;  // Last, since its callbacks use the rest.
};

}  // namespace

std::unique_ptr<Activity> DebugScript(client::Client& client, v1::Start start, std::string source) {
  return std::make_unique<ScriptDebugger>(client, std::move(start), std::move(source));
}

}  // namespace sandglass::playground
