// Sends a program's HTTPS requests, to the host that they name and to no private address.

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/result.h"

namespace sandglass::egress {

struct HttpRequest {
  std::string host;  // A DNS name, which the server's certificate must bear.
  uint16_t port = 443;
  std::string method = "GET";
  std::string path;  // With its query. What a URL cannot hold is percent-encoded on sending.
  std::vector<std::pair<std::string, std::string>> headers;
  std::optional<std::string> body;

  std::chrono::milliseconds timeout{10'000};  // For everything, from the look-up to the last byte.
  size_t max_response_bytes = 16 << 20;
  // Told, on the client's thread, how much more of the body has come. Returning false ends the
  // request with `memory`. Empty to take all.
  std::function<bool(size_t bytes)> admit_body;
  // Addresses or CIDR networks that may be reached although they are not public.
  std::vector<std::string> allowed_networks;
};

// Any status is a response. A redirect is returned, never followed.
struct HttpResponse {
  unsigned status = 0;
  std::string body;
};

struct Endpoint {
  std::string address;
  uint16_t port = 0;
};

struct HttpsClientOptions {
  // The certificates to trust, as a PEM file. Empty for the system's.
  std::string ca_file;
  // Finds a name's addresses. It may block, on one of a few threads kept for that. Empty for DNS.
  std::function<Result<std::vector<std::string>>(const std::string& host)> resolver;
  // Says where to connect in order to reach an address that passed the check. Empty for directly.
  std::function<Endpoint(const Endpoint& checked)> connector;
};

// Any thread. It costs nothing until the first request, which starts its threads.
class HttpsClient {
 public:
  // Called once, on the client's thread, which it must not block. A refused address is `policy`,
  // too large a response `limit`, and any other failure `runtime`. A message names the host, and
  // never the path, a header or a body.
  using Callback = std::function<void(Result<HttpResponse>)>;
  // Ends the request with `cancelled` if it is still under way. Any thread, while the client lives.
  using Canceller = std::function<void()>;

  explicit HttpsClient(HttpsClientOptions options = {});
  // Drops the requests under way, without calling their callbacks.
  ~HttpsClient();

  Canceller Send(HttpRequest request, Callback callback);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sandglass::egress
