#include "server/egress/http_call.h"

#include <absl/strings/numbers.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "core/base/json_text.h"
#include "core/base/source_text.h"

namespace sandglass::egress {
namespace {

constexpr double kMaxTimeoutMs = 24 * 3600 * 1000.0;

Failure BadCall(const std::string& reason) {
  return {.code = ErrorCode::kRuntime, .message = "httpRequest: " + reason};
}

}  // namespace

Result<HttpRequest> RequestOfCall(std::string_view args_json) {
  const auto args = JsonElements(args_json);
  if (!args.ok() || args->size() != 1) return BadCall("expected one argument");
  const auto fields = JsonMembers::Of(args->front());
  if (!fields.ok()) return BadCall("expected a record");

  HttpRequest request{.host = fields->FindString("host").value_or(""),
                      .method = fields->FindString("method").value_or("GET"),
                      .path = fields->FindString("path").value_or(""),
                      .body = fields->FindString("body")};
  const auto headers = JsonMembers::Of(fields->Find("headers").value_or("{}"));
  if (!headers.ok()) return BadCall("headers must be a record");
  for (const auto& [name, json] : *headers) {
    request.headers.emplace_back(name, UnquoteJson(json).value_or(std::string(json)));
  }
  if (const auto json = fields->Find("timeout")) {
    double timeout_ms = 0;
    if (!absl::SimpleAtod(std::string(*json), &timeout_ms) || timeout_ms < 0) {
      return BadCall("timeout must be a number of milliseconds");
    }
    request.timeout =
        std::chrono::milliseconds(static_cast<int64_t>(std::min(timeout_ms, kMaxTimeoutMs)));
  }
  return request;
}

std::string ReplyJson(const HttpResponse& response) {
  std::string text;
  icu::UnicodeString::fromUTF8(WithoutByteOrderMark(response.body)).toUTF8String(text);
  return JsonObjectWriter().Number("status", response.status).String("body", text).Finish();
}

}  // namespace sandglass::egress
