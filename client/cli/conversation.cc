#include "client/cli/conversation.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <cstdio>

#include "client/cli/files.h"
#include "client/cli/output.h"

namespace sandglass::cli {
namespace {

// The next line that is not blank.
std::string ReadLine(const v1::Call& oldest) {
  while (true) {
    std::optional<std::string> line = ReadInputLine();
    if (!line) {
      throw CommandError(ErrorCode::kCancelled,
                         absl::StrCat("standard input ended while call ", oldest.call_id(), " (",
                                      oldest.name(), ") was waiting for its reply"));
    }
    absl::StripAsciiWhitespace(&*line);
    if (!line->empty()) return *std::move(line);
  }
}

// {"id":1,"value":…} or {"id":1,"error":"…"}
v1::Reply ParseReplyLine(const std::string& line) {
  const std::string json = CheckJson(line, "a reply");
  const Result<JsonMembers> members = JsonMembers::Of(json);
  uint64_t id = 0;
  if (!members.ok() || !absl::SimpleAtoi(std::string(members->Find("id").value_or("")), &id)) {
    throw CommandError(ErrorCode::kArgument,
                       "a reply must be an object whose `id` is its call's, such as 1");
  }
  v1::Reply reply;
  reply.set_call_id(id);
  if (const auto error = members->Find("error"); error && *error != "null") {
    reply.set_error(UnquoteJson(*error).value_or(std::string(*error)));
  } else if (const auto value = members->Find("value")) {
    reply.set_value_json(std::string(*value));
  }
  return reply;
}

// Asks again after a slip.
v1::Reply AskPerson(const v1::Call& call) {
  const std::string& args = call.args_json();
  v1::Reply reply;
  reply.set_call_id(call.call_id());
  if (call.repeated()) PrintLine("This call was made before, and may have taken effect.", stderr);
  while (true) {
    Print(absl::StrCat("call ", call.call_id(), ": ", call.name(), "(",
                       args.substr(1, args.size() - 2), ")\nreply (JSON, undefined or !ERROR): "),
          stderr);
    const std::string line = ReadLine(call);
    const Result<std::string> json = FormatJson(line);
    if (json.ok()) reply.set_value_json(*json);
    if (line.starts_with('!')) reply.set_error(line.substr(1));
    if (json.ok() || reply.has_error() || line == "undefined") return reply;
    PrintLine(json.failure().message, stderr);
  }
}

}  // namespace

void Conversation::Ask(const v1::Call& call) {
  std::unique_lock lock(mutex_);
  if (!waiting_.emplace(call.call_id(), call).second) return;
  lock.unlock();
  asked_.notify_one();
  if (!in_json_) return;
  JsonObjectWriter event = Event("call");
  event.Number("id", call.call_id()).String("name", call.name()).Json("args", call.args_json());
  if (call.repeated()) event.Json("repeated", "true");
  PrintEvent(event);
}

v1::Reply Conversation::NextReply() {
  std::unique_lock lock(mutex_);
  asked_.wait(lock, [this] { return !waiting_.empty(); });
  const v1::Call oldest = waiting_.begin()->second;
  lock.unlock();

  v1::Reply reply = in_json_ ? ParseReplyLine(ReadLine(oldest)) : AskPerson(oldest);

  lock.lock();
  if (waiting_.erase(reply.call_id()) == 0) {
    throw CommandError(ErrorCode::kArgument, absl::StrCat("a reply names call ", reply.call_id(),
                                                          ", which is not waiting for one"));
  }
  return reply;
}

}  // namespace sandglass::cli
