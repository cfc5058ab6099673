#pragma once

#include <memory>

#include "client/cli/options.h"
#include "client/cpp/client.h"
#include "server/egress/https_client.h"

namespace sandglass::cli {

// What a command works with. It lives until the process ends, so callbacks may refer to it.
class Context {
 public:
  explicit Context(const Options& options) : options_(options) {}

  const Options& options() const { return options_; }

  // A client of --server, or else of a service in this process. `client_options` count only the
  // first time.
  client::Client& client(client::ClientOptions client_options = {});

  // Sends a request from this machine, to a public address or one that --allow-network names.
  void SendHttps(egress::HttpRequest request, egress::HttpsClient::Callback callback);

 private:
  const Options& options_;
  std::unique_ptr<client::Client> client_;
  egress::HttpsClient https_;
};

}  // namespace sandglass::cli
