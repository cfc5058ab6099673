#include "client/cli/context.h"

#include <absl/strings/ascii.h>
#include <grpc/support/log.h>

#include <cstdlib>

#include "client/cli/files.h"
#include "client/cpp/failures.h"
#include "client/cpp/grpc_channel.h"
#include "core/base/source_text.h"
#include "server/embedded/embedded_service.h"

namespace sandglass::cli {
namespace {

class EmbeddedStream : public client::ChannelStream {
 public:
  explicit EmbeddedStream(std::unique_ptr<server::EmbeddedStream> stream)
      : stream_(std::move(stream)) {}

  void Open() override {}
  bool Write(v1::ExecuteRequest request) override {
    stream_->Write(std::move(request));
    return true;
  }
  void WritesDone() override { stream_->WritesDone(); }
  bool Read(v1::ExecuteResponse& response) override { return stream_->Read(&response); }
  v1::Failure Finish() override {
    return client::MakeFailure(ErrorCode::kInternal, "the stream ended: " + stream_->error());
  }
  void Cancel() override { stream_->Cancel(); }

 private:
  const std::unique_ptr<server::EmbeddedStream> stream_;
};

class EmbeddedChannel : public client::Channel {
 public:
  v1::CompileResponse Compile(const v1::CompileRequest& request) override {
    return service_.Compile(request);
  }
  std::unique_ptr<client::ChannelStream> NewStream() override {
    return std::make_unique<EmbeddedStream>(service_.Execute());
  }

 private:
  server::EmbeddedService service_;
};

std::string ReadIfNamed(const std::string& path) {
  return path.empty() ? "" : ReadSettingsFile(path);
}

// A key is never an argument, since other users can list those.
std::string ReadApiKey(const Options& options) {
  const char* variable = std::getenv("SANDGLASS_API_KEY");
  const std::string text =
      options.api_key_file.empty() && variable ? variable : ReadIfNamed(options.api_key_file);
  return std::string(absl::StripAsciiWhitespace(std::string(WithoutByteOrderMark(text))));
}

std::unique_ptr<client::Channel> OpenChannel(const Options& options) {
  if (options.server.empty()) return std::make_unique<EmbeddedChannel>();
  // What gRPC would log also comes back as a failure.
  if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args*) {});
  return client::Connect({.address = options.server,
                          .tls = options.tls,
                          .ca_pem = ReadIfNamed(options.ca_file),
                          .certificate_pem = ReadIfNamed(options.certificate_file),
                          .private_key_pem = ReadIfNamed(options.private_key_file),
                          .api_key = ReadApiKey(options),
                          .allow_plain_key = options.allow_plain_key});
}

}  // namespace

client::Client& Context::client(client::ClientOptions client_options) {
  if (!client_) client_ = std::make_unique<client::Client>(OpenChannel(options_), client_options);
  return *client_;
}

void Context::SendHttps(egress::HttpRequest request, egress::HttpsClient::Callback callback) {
  request.allowed_networks = options_.allowed_networks;
  https_.Send(std::move(request),
              [callback = std::move(callback)](Result<egress::HttpResponse> response) {
                if (response.ok() || response.failure().code != ErrorCode::kPolicy) {
                  return callback(std::move(response));
                }
                Failure refusal = response.failure();
                refusal.message += "; --allow-network CIDR permits it";
                callback(std::move(refusal));
              });
}

}  // namespace sandglass::cli
