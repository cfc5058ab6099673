#include "client/cli/stored_session.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "client/cli/conversation.h"
#include "client/cli/output.h"
#include "client/cli/requests.h"

namespace sandglass::cli {
namespace {

// These bound how long an interrupt goes unnoticed.
constexpr uint64_t kFuelPerCommand = 10'000'000;
constexpr uint64_t kLongestSleepMs = 100;

v1::CommandResult Checked(v1::CommandResult result) {
  if (result.has_failure()) throw CommandError(result.failure());
  return result;
}

// Whether the chunk would only fail in the same way if it went on later. A failure with no place is
// the server's doing, such as a change of policy, or the memory that other runs hold.
bool IsFinal(const v1::Failure& failure) {
  if (!failure.has_location()) return false;
  constexpr ErrorCode kCodes[] = {ErrorCode::kFuel,  ErrorCode::kMemory, ErrorCode::kDeadline,
                                  ErrorCode::kLimit, ErrorCode::kPolicy, ErrorCode::kUnsupported};
  return std::ranges::any_of(kCodes,
                             [&](ErrorCode code) { return client::HasCode(failure, code); });
}

// Whether the program has made a call whose reply has yet to reach it.
bool StopsAtHostCall(const v1::Snapshot& snapshot) {
  std::set<uint64_t> open_calls;
  for (const v1::JournalEntry& entry : snapshot.journal()) {
    switch (entry.kind()) {
      case v1::JOURNAL_KIND_CALL:
        open_calls.insert(entry.subject());
        break;
      case v1::JOURNAL_KIND_REPLY:
        open_calls.erase(entry.subject());
        break;
      case v1::JOURNAL_KIND_SET_INSTRUCTION:
      case v1::JOURNAL_KIND_RESET:
      case v1::JOURNAL_KIND_RESET_CODE:
        open_calls.clear();
        break;
      default:
        break;
    }
  }
  return !open_calls.empty();
}

bool AsksForOtherRules(const v1::Start& asked, const v1::Start& begun) {
  using google::protobuf::util::MessageDifferencer;
  return (asked.has_quotas() && !MessageDifferencer::Equals(asked.quotas(), begun.quotas())) ||
         (asked.has_policy() && !MessageDifferencer::Equals(asked.policy(), begun.policy()));
}

}  // namespace

StoredSession::StoredSession(Context& context, const std::string& path) : context_(context) {
  if (path.empty()) return;
  file_ = ValueOrThrow(client::SnapshotFile::Open(path, client::SnapshotFile::IfBusy::kWait));
  if (!file_->contents()) return;
  if (!file_->contents()->start().session()) {
    throw CommandError(ErrorCode::kSnapshot, path + " holds a run: continue it with `resume`");
  }
  if (context.options().reset) return;
  committed_ = *file_->contents();
  if (AsksForOtherRules(MakeStart(context.options()), committed_.start())) {
    throw CommandError(ErrorCode::kArgument, "the session in " + path +
                                                 " keeps the quotas and policy that it began "
                                                 "with: add --reset to begin another");
  }
}

client::Session& StoredSession::session() {
  if (session_) return *session_;
  const Options& options = context_.options();
  client::RunSpec spec{.start = MakeStart(options)};
  const auto bindings = spec.start.host_functions();
  if (committed_.has_start()) spec.resume = committed_;
  spec.on_log = [&options](const v1::Log& log) { PrintLog(log, options.json); };
  spec.on_record = [this](const v1::Snapshot& addition) {
    const std::lock_guard lock(mutex_);
    uncommitted_.MergeFrom(addition);
    return std::nullopt;
  };
  uncommitted_.Clear();
  session_.emplace(context_.client().OpenSession(std::move(spec)));
  if (committed_.has_start()) {
    for (const v1::HostFunction& function : bindings) {
      Checked(session_->Bind(function.name(), function.returns_promise()));
    }
  }
  return *session_;
}

std::string StoredSession::Evaluate(const std::string& code, const std::atomic<bool>& interrupted) {
  const v1::CommandResult parsed = session().Parse(code);
  if (client::HasCode(parsed.failure(), ErrorCode::kSyntax)) Checked(parsed);
  v1::RunResult result;
  try {
    Checked(parsed);
    result = RunToEnd(interrupted);
  } catch (CommandError& error) {
    session_.reset();
    v1::Failure& failure = *error.report.mutable_failure();
    if (!parsed.has_failure() && (interrupted || IsFinal(failure))) {
      failure.mutable_message()->append(GiveUpChunk());
    }
    throw;
  }
  Commit();
  if (result.has_error()) throw CommandError(result.error());
  return result.value_text();
}

// Throws if the session cannot go on from where it stands.
v1::RunResult StoredSession::RunToEnd(const std::atomic<bool>& interrupted) {
  Conversation conversation(context_.options().json);
  while (!interrupted) {
    v1::RunResult result = Checked(session().Run(kFuelPerCommand)).run();
    if (result.has_error() && !client::HasCode(result.error(), ErrorCode::kRuntime)) {
      throw CommandError(result.error());
    }
    if (result.status() == v1::SESSION_STATUS_FFI) {
      Commit();
      conversation.Ask(result.request());
      Checked(session().Answer(conversation.NextReply()));
      Commit();
    } else if (result.status() != v1::SESSION_STATUS_RUNNING) {
      return result;
    } else if (result.pause() == v1::PAUSE_REASON_TIMER) {
      std::this_thread::sleep_for(
          std::chrono::milliseconds(std::min(result.wake_after_ms(), kLongestSleepMs)));
    }
  }
  throw CommandError(ErrorCode::kCancelled, "interrupted");
}

// A chunk that made a host call is committed halfway, and would go on whenever the session next
// ran. This jumps past it, to an empty chunk. Returns what to add to the chunk's error.
std::string StoredSession::GiveUpChunk() {
  if (!StopsAtHostCall(committed_)) return "";
  try {
    v1::Command jump;
    jump.set_set_instruction(Checked(session().Parse(";")).parse().start_index());
    Checked(session().Send(jump));
    RunToEnd(/*interrupted=*/false);
    Commit();
    return "\nThe chunk was given up at its last host call. The session keeps what it did and used "
           "until then; --reset begins a new one.";
  } catch (const CommandError&) {
    session_.reset();
    return "\nThe session cannot get past this chunk: --reset begins a new one.";
  }
}

std::optional<v1::InspectedValue> StoredSession::Get(const std::string& name) {
  const v1::CommandResult result = Checked(session().Get(name));
  return result.has_value() ? std::optional(result.value()) : std::nullopt;
}

void StoredSession::Commit() {
  const std::lock_guard lock(mutex_);
  if (file_) {
    if (const auto failure = file_->Add(uncommitted_)) throw CommandError(*failure);
  }
  committed_.MergeFrom(std::exchange(uncommitted_, {}));
}

}  // namespace sandglass::cli
