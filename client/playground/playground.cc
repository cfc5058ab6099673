#include "client/playground/playground.h"

#include <google/protobuf/util/json_util.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "client/playground/activity.h"
#include "client/playground/web_server.h"

extern "C" const char kPageHtml[], kPageCss[], kPageAppJs[], kPageEditorJs[], kPageExamplesJs[],
    kPagePanelsJs[], kCodeMirrorCss[], kCodeMirrorJs[], kCodeMirrorModeJs[];

namespace sandglass::playground {
namespace {

// Starting another forgets the oldest.
constexpr size_t kMaxActivities = 8;

struct Asset {
  const char* path;
  const char* content_type;
  const char* text;
};

const Asset kAssets[] = {
    {"/", "text/html", kPageHtml},
    {"/style.css", "text/css", kPageCss},
    {"/app.js", "text/javascript", kPageAppJs},
    {"/editor.js", "text/javascript", kPageEditorJs},
    {"/examples.js", "text/javascript", kPageExamplesJs},
    {"/panels.js", "text/javascript", kPagePanelsJs},
    {"/codemirror.css", "text/css", kCodeMirrorCss},
    {"/codemirror.js", "text/javascript", kCodeMirrorJs},
    {"/codemirror-javascript.js", "text/javascript", kCodeMirrorModeJs},
};

WebResponse JsonResponse(std::string json) {
  return {.content_type = "application/json", .body = std::move(json)};
}

WebResponse Refusal(unsigned status, std::string reason) {
  return {.status = status, .body = std::move(reason)};
}

uint64_t NumberOf(std::string_view json) {
  return std::strtoull(std::string(json).c_str(), nullptr, 10);
}

template <typename Message>
std::optional<Message> MessageAt(const JsonMembers& body, std::string_view key) {
  Message message;
  const std::string json(body.Find(key).value_or(""));
  if (!google::protobuf::util::JsonStringToMessage(json, &message).ok()) return std::nullopt;
  return message;
}

Move MoveOf(const JsonMembers& body) {
  Move move{.continues = body.Find("continues") == "true"};
  v1::StepMode_Parse(body.FindString("step").value_or(""), &move.step);
  const auto lines = JsonElements(body.Find("breakpoints").value_or("[]"));
  if (!lines.ok()) return move;
  for (const std::string_view line : *lines) move.breakpoint_lines.push_back(NumberOf(line));
  return move;
}

// What page/app.js posts to. Messages of the protocol travel in protobuf's JSON mapping.
class Api {
 public:
  explicit Api(client::Client& client) : client_(client) {}

  WebResponse Handle(const std::string& path, const JsonMembers& body) {
    if (path == "/api/compile") {
      const auto request = MessageAt<v1::CompileRequest>(body, "request");
      if (!request) return Refusal(400, "`request` is malformed.");
      return JsonResponse(ToJson(client_.Compile(*request)));
    }
    const std::lock_guard lock(mutex_);
    if (path == "/api/start") return Start(body);

    const auto found = activities_.find(NumberOf(body.Find("id").value_or("")));
    if (found == activities_.end()) return Refusal(404, "This run is gone. Start it again.");
    if (path == "/api/advance") {
      found->second->Advance(MoveOf(body));
    } else if (path == "/api/back") {
      found->second->Back();
    } else if (const auto reply = MessageAt<v1::Reply>(body, "reply");
               reply && path == "/api/answer") {
      found->second->Answer(*reply);
    } else {
      return Refusal(400, "There is no such request.");
    }
    return ViewOf(found->first);
  }

 private:
  WebResponse Start(const JsonMembers& body) {
    std::optional<v1::Start> start = MessageAt<v1::Start>(body, "start");
    if (!start) return Refusal(400, "`start` is malformed.");
    if (activities_.size() == kMaxActivities) activities_.erase(activities_.begin());
    if (start->program().language() == v1::LANGUAGE_SAFESCRIPT) {
      activities_[++last_id_] = RunSkill(client_, *std::move(start));
    } else {
      std::string source = start->program().source();
      start->clear_program();
      activities_[++last_id_] = DebugScript(client_, *std::move(start), std::move(source));
    }
    return ViewOf(last_id_);
  }

  WebResponse ViewOf(uint64_t id) {
    JsonObjectWriter view;
    activities_.at(id)->Describe(view.Number("id", id));
    return JsonResponse(view.Finish());
  }

  client::Client& client_;

  std::mutex mutex_;
  // Guarded by mutex_.
  std::map<uint64_t, std::unique_ptr<Activity>> activities_;
  uint64_t last_id_ = 0;
};

}  // namespace

std::string ToJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  return google::protobuf::util::MessageToJsonString(message, &json, options).ok() ? json : "null";
}

Failure Serve(client::Client& client, uint16_t port,
              const std::function<void(const std::string& url)>& on_listening) {
  Api api(client);
  return ServeWeb(port, on_listening, [&](const WebRequest& request) -> WebResponse {
    if (request.is_post) {
      const Result<JsonMembers> body = JsonMembers::Of(request.body);
      return body.ok() ? api.Handle(request.path, *body) : Refusal(400, body.failure().message);
    }
    for (const Asset& asset : kAssets) {
      if (request.path == asset.path)
        return {.content_type = asset.content_type, .body = asset.text};
    }
    return Refusal(404, "There is no such page.");
  });
}

}  // namespace sandglass::playground
