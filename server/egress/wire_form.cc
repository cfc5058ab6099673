#include "server/egress/wire_form.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <string_view>

namespace sandglass::egress {
namespace {

// Beast refuses a longer name or value by throwing.
constexpr size_t kMaxHeaderBytes = 60'000;

constexpr const char* kMethods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};

// The client decides these itself. It asks for no compression, since it decodes none.
constexpr const char* kFramingHeaders[] = {
    "Accept-Encoding", "Connection",        "Content-Length", "Expect", "Keep-Alive", "TE",
    "Trailer",         "Transfer-Encoding", "Upgrade",
};

bool ConsistsOf(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char byte) {
    return absl::ascii_isalnum(byte) || punctuation.find(byte) != std::string_view::npos;
  });
}

bool HasControlCharacter(std::string_view text) {
  return std::any_of(text.begin(), text.end(),
                     [](char byte) { return byte != '\t' && absl::ascii_iscntrl(byte); });
}

// Why `request` cannot be sent, or null.
const char* Objection(const HttpRequest& request) {
  if (!ConsistsOf(request.host, "-._")) return "the host is not a DNS name";
  if (std::find(std::begin(kMethods), std::end(kMethods), request.method) == std::end(kMethods)) {
    return "the method must be GET, POST, PUT, PATCH or DELETE";
  }
  if (!request.path.empty() && request.path[0] != '/' && request.path[0] != '?') {
    return "the path must start with / or ?";
  }
  if (HasControlCharacter(request.path)) return "the path holds a control character";
  for (const auto& [name, value] : request.headers) {
    if (!ConsistsOf(name, "!#$%&'*+-.^_`|~")) return "a header has an invalid name";
    if (absl::EqualsIgnoreCase(name, "Host")) return "the Host header cannot be set";
    if (HasControlCharacter(value)) return "a header holds a control character";
    if (name.size() + value.size() > kMaxHeaderBytes) return "a header is over 60,000 bytes";
  }
  return nullptr;
}

std::string RequestTarget(std::string_view path) {
  std::string target = path.starts_with('/') ? "" : "/";
  for (const char& byte : path.substr(0, path.find('#'))) {
    if (ConsistsOf({&byte, 1}, "-._~!$&'()*+,;=:@/?%[]")) {
      target += byte;
    } else {
      absl::StrAppendFormat(&target, "%%%02X", static_cast<unsigned char>(byte));
    }
  }
  return target;
}

void SetDefault(HttpRequest& request, const char* name, std::string value) {
  for (const auto& header : request.headers) {
    if (absl::EqualsIgnoreCase(header.first, name)) return;
  }
  request.headers.emplace_back(name, std::move(value));
}

}  // namespace

Result<HttpRequest> ToWireForm(HttpRequest request) {
  if (const char* objection = Objection(request)) {
    return Failure{.code = ErrorCode::kRuntime,
                   .message = std::string("the request was not sent: ") + objection};
  }
  request.path = RequestTarget(request.path);
  for (const char* name : kFramingHeaders) {
    std::erase_if(request.headers,
                  [&](const auto& header) { return absl::EqualsIgnoreCase(header.first, name); });
  }
  const std::string port = request.port == 443 ? "" : ":" + std::to_string(request.port);
  request.headers.emplace(request.headers.begin(), "Host", request.host + port);
  SetDefault(request, "Accept", "*/*");
  SetDefault(request, "Accept-Encoding", "identity");
  SetDefault(request, "Connection", "close");
  SetDefault(request, "User-Agent", "sandglass");
  if (request.body) SetDefault(request, "Content-Type", "text/plain;charset=UTF-8");
  return request;
}

}  // namespace sandglass::egress
