#include "tests/core/support/test_embedder.h"

#include <fstream>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace sandglass {

void TestEmbedder::OnCall(const HostCall& call) {
  calls.push_back({call.id, std::string(call.name), std::string(call.args_json), call.repeated});
}

RunState RunToEnd(Execution& execution, TestEmbedder& embedder, const Responder& respond) {
  Pools pools;
  size_t answered = embedder.calls.size();
  while (execution.Run(pools, embedder) == RunState::kWaiting) {
    if (answered == embedder.calls.size()) {
      embedder.now_ms = execution.wake_time_ms().value();
      continue;
    }
    const SeenCall& call = embedder.calls[answered++];
    Reply reply = respond(call);
    reply.call_id = call.id;
    if (!execution.Answer(std::move(reply))) throw std::runtime_error("a reply was refused");
  }
  return execution.state();
}

std::string ReadTestFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::shared_ptr<const Program> CompileForTest(std::string source, Language language) {
  const auto program = Program::Compile({.language = language, .text = std::move(source)});
  if (!program.ok()) throw std::runtime_error(FormatFailure(program.failure()));
  return *program;
}

std::string FormatFailure(const Failure& failure) {
  const auto place = [](const SourceLocation& location) {
    return std::to_string(location.line) + ":" + std::to_string(location.column);
  };
  std::string text = std::string(ErrorCodeName(failure.code)) + " " + place(failure.location) +
                     ": " + failure.message;
  for (const StackEntry& entry : failure.stack) {
    text += "\n  at " + entry.function + " " + place(entry.location);
  }
  return text;
}

}  // namespace sandglass
