#include "client/cli/canned_replies.h"

#include <algorithm>

#include "client/cli/command_error.h"
#include "client/cli/files.h"
#include "core/base/json_text.h"
#include "server/egress/http_call.h"

namespace sandglass::cli {

bool Declares(const v1::Start& start, const std::string& host_function) {
  return std::any_of(start.host_functions().begin(), start.host_functions().end(),
                     [&](const v1::HostFunction& known) { return known.name() == host_function; });
}

CannedReplies::CannedReplies(const std::string& path) {
  if (path.empty()) return;
  const std::string json = ReadJsonFile(path);
  const Result<JsonMembers> members = JsonMembers::Of(json);
  if (!members.ok()) {
    throw CommandError(ErrorCode::kArgument, path + " must be an object of names and replies");
  }
  for (const auto& [name, value] : *members) replies_[name] = value;
}

void CannedReplies::Bind(v1::Start& start) const {
  for (const auto& [key, value] : replies_) {
    const std::string name = key.find('/') == key.npos ? key : kHttpRequest;
    if (Declares(start, name)) continue;
    v1::HostFunction& function = *start.add_host_functions();
    function.set_name(name);
    function.set_returns_promise(true);
  }
}

const std::string* CannedReplies::Find(const v1::Call& call) const {
  auto reply = replies_.end();
  if (call.name() == kHttpRequest) {
    if (const auto request = egress::RequestOfCall(call.args_json()); request.ok()) {
      const char* slash = request->path.starts_with('/') ? "" : "/";
      reply = replies_.find(request->host + slash + request->path);
    }
  }
  if (reply == replies_.end()) reply = replies_.find(call.name());
  return reply == replies_.end() ? nullptr : &reply->second;
}

}  // namespace sandglass::cli
