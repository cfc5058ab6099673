// `sandglass run --json` on the core alone, for work on the engine without building the service:
//
//   run_script run FILE [FUNCTION] --json [--args JSON|@FILE] [--bind NAME[:async]]...
//                  [--fuel N] [--memory BYTES] [--gc-stress]

#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <string>

#include "core/base/json_text.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

void Print(const JsonObjectWriter& event) {
  std::puts(event.Finish().c_str());
  std::fflush(stdout);
}

JsonObjectWriter Event(std::string_view name) {
  return JsonObjectWriter().String("event", name);
}

int Fail(const Failure& failure) {
  JsonObjectWriter event = Event("error");
  event.String("code", ErrorCodeName(failure.code)).String("message", failure.message);
  if (failure.location.line > 0) {
    event.Number("line", failure.location.line).Number("column", failure.location.column);
  }
  Print(event);
  return 1;
}

class Terminal final : public Embedder {
 public:
  int64_t NowMs() override {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  }
  void OnCall(const HostCall& call) override {
    Print(
        Event("call").Number("id", call.id).String("name", call.name).Json("args", call.args_json));
  }
  void OnLog(LogLevel /*level*/, std::string_view text) override {
    Print(Event("log").String("text", text));
  }

  // Passes on the replies that come before the execution's next timer. False if none ever can.
  bool Wait(Execution& execution) {
    const std::optional<int64_t> wake_ms = execution.wake_time_ms();
    if (closed_ && !wake_ms) return false;
    pollfd input = {.fd = closed_ ? -1 : STDIN_FILENO, .events = POLLIN};
    const int64_t timeout_ms = wake_ms ? std::max<int64_t>(*wake_ms - NowMs(), 0) : -1;
    if (poll(&input, 1, static_cast<int>(timeout_ms)) <= 0) return true;
    char buffer[65536];
    const ssize_t size = read(STDIN_FILENO, buffer, sizeof(buffer));
    closed_ = size <= 0;
    if (!closed_) unread_.append(buffer, size);
    for (size_t end; (end = unread_.find('\n')) != std::string::npos; unread_.erase(0, end + 1)) {
      Answer(execution, std::string_view(unread_).substr(0, end));
    }
    return true;
  }

 private:
  static void Answer(Execution& execution, std::string_view line) {
    const Result<JsonMembers> members = JsonMembers::Of(line);
    if (!members.ok()) throw std::runtime_error(members.failure().message);
    const std::optional<std::string> error = members->FindString("error");
    const Reply reply = {.call_id = std::stoull(std::string(members->Find("id").value_or("0"))),
                         .is_error = error.has_value(),
                         .text = error.value_or(std::string(members->Find("value").value_or("")))};
    if (!execution.Answer(reply)) throw std::runtime_error("a reply to no call");
  }

  std::string unread_;
  bool closed_ = false;
};

RunOptions ReadOptions(std::span<char*> words) {
  RunOptions options = {.random_seed = std::random_device()()};
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    if (word == "--json") continue;
    if (word == "--gc-stress") {
      options.collect_at_every_allocation = true;
    } else if (!word.starts_with("--")) {
      options.function = word;
    } else if (++i == words.size()) {
      throw std::runtime_error(word + " needs a value");
    } else if (const std::string value = words[i]; word == "--args") {
      options.args_json = value.starts_with('@') ? ReadTestFile(value.substr(1)) : value;
    } else if (word == "--bind") {
      options.host_functions.push_back(
          {value.substr(0, value.find(':')), value.ends_with(":async")});
    } else if (word == "--fuel") {
      options.quotas.fuel = std::stoull(value);
    } else if (word == "--memory") {
      options.quotas.memory_bytes = std::stoull(value);
    } else {
      throw std::runtime_error("unknown option " + word);
    }
  }
  return options;
}

bool IsSafescript(const std::filesystem::path& path) {
  return path.extension() == ".ss" || path.extension() == ".safescript";
}

// Every Safescript file in or below the entry's folder is offered as a module.
ProgramSource ReadSource(const std::filesystem::path& path) {
  ProgramSource source = {.text = ReadTestFile(path), .typescript = path.extension() == ".ts"};
  if (!IsSafescript(path)) return source;
  source.language = Language::kSafescript;
  if (source.text.find("import") == std::string::npos) return source;
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (!IsSafescript(file.path())) continue;
    source.modules[file.path().lexically_relative(folder)] = ReadTestFile(file.path());
  }
  return source;
}

int Run(std::span<char*> words) {
  if (words.size() < 2 || words[0] != std::string_view("run")) {
    throw std::runtime_error("usage: run_script run FILE [FUNCTION] --json [OPTIONS]");
  }
  const auto program = Program::Compile(ReadSource(words[1]));
  if (!program.ok()) return Fail(program.failure());
  Execution execution(*program, ReadOptions(words.subspan(2)));
  Pools pools;
  Terminal terminal;
  while (execution.Run(pools, terminal) != RunState::kDone) {
    if (execution.state() == RunState::kFailed) return Fail(execution.failure());
    if (execution.state() == RunState::kWaiting && !terminal.Wait(execution)) {
      execution.Cancel(pools, ErrorCode::kCancelled, "Standard input ended before every reply.");
    }
  }
  JsonObjectWriter event = Event("done");
  if (!execution.result_json().empty()) event.Json("value", execution.result_json());
  Print(event.Number("fuel", execution.usage().fuel));
  return 0;
}

}  // namespace
}  // namespace sandglass

int main(int argc, char** argv) {
  try {
    return sandglass::Run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    return sandglass::Fail({sandglass::ErrorCode::kArgument, error.what()});
  }
}
