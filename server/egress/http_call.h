// Translates between the host call `httpRequest` and HTTP.

#pragma once

#include <string>
#include <string_view>

#include "core/base/result.h"
#include "server/egress/https_client.h"

namespace sandglass::egress {

// Reads the call's arguments: `[{host, method?, path?, headers?, body?, timeout?}]`.
Result<HttpRequest> RequestOfCall(std::string_view args_json);

// The call's reply: `{status, body}`, with the body decoded as UTF-8.
std::string ReplyJson(const HttpResponse& response);

}  // namespace sandglass::egress
