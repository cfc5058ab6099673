// run, resume and test.

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <thread>

#include "client/cli/canned_replies.h"
#include "client/cli/commands.h"
#include "client/cli/conversation.h"
#include "client/cli/output.h"
#include "client/cli/requests.h"
#include "client/cpp/snapshot_file.h"
#include "server/egress/http_call.h"

namespace sandglass::cli {
namespace {

namespace fs = std::filesystem;
using client::RunHandle;
using client::SnapshotFile;

// Answers a run's calls: from --replies, by sending a request, or else by asking.
class Host {
 public:
  Host(Context& context, client::RunSpec& spec)
      : context_(context),
        replies_(context.options().replies_file),
        conversation_(std::make_shared<Conversation>(context.options().json)) {
    if (!spec.resume) replies_.Bind(spec.start);
    sends_requests_ = !Declares(spec.resume ? spec.resume->start() : spec.start, kHttpRequest);
  }

  void Answer(const v1::Call& call, const RunHandle& run) {
    if (const std::string* reply = replies_.Find(call)) return run.Return(call.call_id(), *reply);
    if (sends_requests_ && call.name() == kHttpRequest) return SendRequest(call, run);
    conversation_->Ask(call);
    // Nothing can interrupt a read of standard input, so the thread is left to the process's end.
    std::call_once(listening_, [&] { std::thread(RelayReplies, conversation_, run).detach(); });
  }

 private:
  static void RelayReplies(const std::shared_ptr<Conversation>& conversation,
                           const RunHandle& run) {
    try {
      while (true) run.Answer(conversation->NextReply());
    } catch (const CommandError& error) {
      run.Stop(error.report.failure());
    }
  }

  void SendRequest(const v1::Call& call, const RunHandle& run) {
    Result<egress::HttpRequest> request = egress::RequestOfCall(call.args_json());
    if (!request.ok()) return run.Throw(call.call_id(), request.failure().message);
    if (call.repeated() && request->method != "GET") {
      return run.Stop(client::MakeFailure(
          ErrorCode::kSnapshot, "outcome unknown: the " + request->method + " to " + request->host +
                                    " may have been carried out, so it is not sent again. Find "
                                    "out, and give its reply with --replies"));
    }
    context_.SendHttps(*std::move(request), [id = call.call_id(), run](auto response) {
      if (!response.ok()) return run.Throw(id, response.failure().message);
      run.Return(id, egress::ReplyJson(*response));
    });
  }

  Context& context_;
  const CannedReplies replies_;
  const std::shared_ptr<Conversation> conversation_;
  bool sends_requests_ = false;
  std::once_flag listening_;
};

client::Outcome Drive(Context& context, client::RunSpec spec, SnapshotFile* snapshot_file) {
  Host host(context, spec);
  spec.on_other_call = [&](const v1::Call& call, const RunHandle& run) { host.Answer(call, run); };
  spec.on_log = [&](const v1::Log& log) { PrintLog(log, context.options().json); };
  if (snapshot_file) {
    spec.on_record = [=](const v1::Snapshot& addition) { return snapshot_file->Add(addition); };
  }
  return context.client().Run(std::move(spec));
}

int Report(const client::Outcome& outcome, v1::Language language, const std::string& file,
           const Options& options) {
  if (!outcome.ok()) {
    CommandError error(*outcome.failure, file);
    *error.report.mutable_usage() = outcome.usage;
    error.report.mutable_calls()->Assign(outcome.calls.begin(), outcome.calls.end());
    throw error;
  }
  const std::string& result = outcome.result_json;
  if (options.json) {
    JsonObjectWriter event = Event("done");
    if (!result.empty()) event.Json("value", result);
    PrintEvent(event.Number("fuel", outcome.usage.fuel()));
  } else if (!result.empty()) {
    PrintValue(result);
  } else if (language == v1::LANGUAGE_SAFESCRIPT) {
    PrintLine("undefined");
  }
  return 0;
}

std::unique_ptr<SnapshotFile> OpenSnapshot(const std::string& path) {
  return ValueOrThrow(SnapshotFile::Open(path, SnapshotFile::IfBusy::kFail));
}

// Every .ss file from the working folder down that has a `tests` folder in its path.
std::vector<std::string> FindTestFiles() {
  std::vector<std::string> files;
  const fs::path root = fs::current_path();
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied);
  for (; entry != fs::end(entry); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename() == ".git" || path.filename() == "node_modules") {
      entry.disable_recursion_pending();
    } else if (path.extension() == ".ss" && entry->is_regular_file() &&
               std::find(path.begin(), path.end(), "tests") != path.end()) {
      files.push_back(path.lexically_relative(root));
    }
  }
  if (files.empty()) throw CommandError(ErrorCode::kArgument, "no .ss file is in a tests folder");
  std::sort(files.begin(), files.end());
  return files;
}

struct Tally {
  int passed = 0;
  int total = 0;
};

void TestFile(Context& context, const std::string& file, Tally& tally) {
  RequireSafescript(file);
  v1::CompileRequest request = MakeCompileRequest(context, file);
  request.set_all_functions(true);
  const v1::CompileResponse response = context.client().Compile(request);
  if (response.has_failure()) throw CommandError(response.failure(), file);

  client::RunSpec spec{.start = MakeStart(context.options())};
  *spec.start.mutable_program() = request.program();
  const int total_before = tally.total;
  for (const v1::SafescriptSignature& function : response.functions()) {
    if (function.params_size() > 0) continue;
    spec.start.set_function(function.name());
    const client::Outcome outcome = Drive(context, spec, nullptr);
    PrintLine(outcome.ok() ? "ok  " + function.name()
                           : "FAIL  " + function.name() + "  " + outcome.failure->message());
    ++tally.total;
    if (outcome.ok()) ++tally.passed;
  }
  if (tally.total == total_before) {
    throw CommandError(ErrorCode::kArgument, file + " has no function without parameters to test");
  }
}

}  // namespace

int Run(Context& context) {
  const Options& options = context.options();
  client::RunSpec spec{.start = MakeStart(options)};
  *spec.start.mutable_program() = LoadProgram(context, options.file);
  std::unique_ptr<SnapshotFile> snapshot_file;
  if (!options.snapshot_file.empty()) snapshot_file = OpenSnapshot(options.snapshot_file);
  return Report(Drive(context, std::move(spec), snapshot_file.get()), LanguageOf(options.file),
                options.file, options);
}

int Resume(Context& context) {
  const std::string& path = context.options().snapshot_file;
  if (!fs::exists(path)) throw CommandError(ErrorCode::kSnapshot, path + " does not exist");
  const std::unique_ptr<SnapshotFile> file = OpenSnapshot(path);
  if (!file->contents()) throw CommandError(ErrorCode::kSnapshot, path + " is empty");
  const v1::Start& start = file->contents()->start();
  if (start.session()) {
    throw CommandError(ErrorCode::kSnapshot, path + " holds a session: open it with --session");
  }
  return Report(Drive(context, {.resume = file->contents()}, file.get()),
                start.program().language(), "", context.options());
}

int Test(Context& context) {
  Tally tally;
  if (!context.options().file.empty()) {
    TestFile(context, context.options().file, tally);
  } else {
    for (const std::string& file : FindTestFiles()) {
      PrintLine("\n" + file);
      TestFile(context, file, tally);
    }
  }
  PrintLine("\n" + std::to_string(tally.passed) + "/" + std::to_string(tally.total) + " passed");
  return tally.passed == tally.total ? 0 : 1;
}

}  // namespace sandglass::cli
