#include "client/cpp/grpc_channel.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "client/cpp/failures.h"
#include "client/cpp/local_address.h"
#include "sandglass/v1/executor.grpc.pb.h"

namespace sandglass::client {
namespace {

constexpr int kKeepaliveMs = 20'000;
constexpr std::chrono::seconds kCompileTimeout{60};

v1::Failure FailureOf(const grpc::Status& status, const std::string& address) {
  const auto failure = [&](ErrorCode code, const char* what) {
    return MakeFailure(code, "the server at " + address + what + status.error_message());
  };
  switch (status.error_code()) {
    case grpc::OK: {
      // A server ends a stream well only after the last frame of every run that it began.
      v1::Failure closed = failure(ErrorCode::kUnavailable, " closed the stream");
      closed.set_retryable(true);
      return closed;
    }
    case grpc::UNAUTHENTICATED:
    case grpc::PERMISSION_DENIED:
      return failure(ErrorCode::kPolicy, " refused these credentials: ");
    case grpc::INVALID_ARGUMENT:
    case grpc::UNIMPLEMENTED:
      return failure(ErrorCode::kArgument, " refused the request: ");
    case grpc::RESOURCE_EXHAUSTED:
      return failure(ErrorCode::kLimit, " reached a limit: ");
    case grpc::DEADLINE_EXCEEDED:
      return failure(ErrorCode::kUnavailable, " did not answer in time: ");
    default:
      return failure(ErrorCode::kUnavailable, " is unavailable: ");
  }
}

std::vector<std::string> SplitAddresses(const std::string& list) {
  std::vector<std::string> addresses = absl::StrSplit(list, ',');
  for (std::string& address : addresses) absl::StripAsciiWhitespace(&address);
  return addresses;
}

// gRPC would take an address of an unknown scheme for a host's name, and look that up.
bool IsMalformed(const std::string& address) {
  return address.empty() || address.starts_with("http://") || address.starts_with("https://");
}

// The first item of its kind in `pem`, or null. An encrypted key is not asked about.
template <typename Item, typename Reader>
std::unique_ptr<Item, void (*)(Item*)> ReadPem(const std::string& pem, Reader read,
                                               void (*free)(Item*)) {
  const std::unique_ptr<BIO, void (*)(BIO*)> text(BIO_new_mem_buf(pem.c_str(), -1), &BIO_vfree);
  Item* item = read(
      text.get(), nullptr, [](char*, int, int, void*) { return -1; }, nullptr);
  ERR_clear_error();
  return {item, free};
}

// Null if there is none. gRPC takes any text, and then fails each connection without saying why.
const char* FaultInPem(const ConnectOptions& options) {
  if (options.certificate_pem.empty() != options.private_key_pem.empty()) {
    return "mutual TLS needs both a certificate and its key";
  }
  if (!options.ca_pem.empty() && !ReadPem(options.ca_pem, &PEM_read_bio_X509_AUX, &X509_free)) {
    return "the certificates to trust are not PEM";
  }
  if (options.certificate_pem.empty()) return nullptr;
  const auto certificate = ReadPem(options.certificate_pem, &PEM_read_bio_X509_AUX, &X509_free);
  if (!certificate) return "the client's certificate is not PEM";
  const auto key = ReadPem(options.private_key_pem, &PEM_read_bio_PrivateKey, &EVP_PKEY_free);
  const bool matches = key && X509_check_private_key(certificate.get(), key.get()) == 1;
  ERR_clear_error();
  return matches ? nullptr : "the client's key is not the unencrypted PEM key of its certificate";
}

class GrpcChannel : public Channel {
 public:
  explicit GrpcChannel(ConnectOptions options)
      : options_(std::move(options)),
        addresses_(SplitAddresses(options_.address)),
        refusal_(CheckOptions()) {}

  v1::CompileResponse Compile(const v1::CompileRequest& request) override {
    v1::CompileResponse response;
    std::optional<v1::Failure> failure = refusal_;
    if (!failure) failure = TryEachAddress(request, response);
    if (failure) *response.mutable_failure() = *failure;
    return response;
  }

  std::unique_ptr<ChannelStream> NewStream() override { return std::make_unique<Stream>(*this); }
  size_t address_count() const override { return addresses_.size(); }

 private:
  struct Connection {
    std::string address;
    std::unique_ptr<v1::Executor::Stub> stub;
  };

  class Stream : public ChannelStream {
   public:
    explicit Stream(GrpcChannel& channel) : channel_(channel) {}

    void Open() override {
      if (channel_.refusal_) return;
      connection_ = channel_.NewConnection();
      channel_.Authorize(context_);
      call_ = connection_->stub->Execute(&context_);
    }
    bool Write(v1::ExecuteRequest request) override { return call_ && call_->Write(request); }
    void WritesDone() override {
      if (call_) call_->WritesDone();
    }
    bool Read(v1::ExecuteResponse& response) override { return call_ && call_->Read(&response); }
    v1::Failure Finish() override {
      if (channel_.refusal_) return *channel_.refusal_;
      return FailureOf(call_->Finish(), connection_->address);
    }
    void Cancel() override { context_.TryCancel(); }

   private:
    GrpcChannel& channel_;
    std::shared_ptr<Connection> connection_;
    grpc::ClientContext context_;
    std::unique_ptr<grpc::ClientReaderWriter<v1::ExecuteRequest, v1::ExecuteResponse>> call_;
  };

  bool UsesTls() const {
    return options_.tls || !options_.ca_pem.empty() || !options_.certificate_pem.empty();
  }

  // gRPC ends the process over some of these.
  std::optional<v1::Failure> CheckOptions() const {
    const std::string& key = options_.api_key;
    if (std::any_of(addresses_.begin(), addresses_.end(), IsMalformed)) {
      return MakeFailure(ErrorCode::kArgument, "an address is HOST:PORT or unix:PATH");
    }
    if (const char* fault = FaultInPem(options_)) return MakeFailure(ErrorCode::kArgument, fault);
    if (!std::all_of(key.begin(), key.end(), absl::ascii_isgraph)) {
      return MakeFailure(ErrorCode::kArgument, "an API key is one word of ASCII characters");
    }
    if (!key.empty() && !UsesTls() && !options_.allow_plain_key &&
        !std::all_of(addresses_.begin(), addresses_.end(), IsLocalAddress)) {
      return MakeFailure(ErrorCode::kArgument,
                         "the API key would cross the network unencrypted: turn TLS on");
    }
    return std::nullopt;
  }

  void Authorize(grpc::ClientContext& context) const {
    if (!options_.api_key.empty()) {
      context.AddMetadata("authorization", "Bearer " + options_.api_key);
    }
  }

  std::shared_ptr<Connection> NewConnection() {
    const std::string& address = addresses_[connections_made_++ % addresses_.size()];
    grpc::ChannelArguments arguments;
    // gRPC would send even loopback traffic, with its unencrypted key, to $http_proxy.
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, IsLocalAddress(address) ? 0 : 1);
    arguments.SetMaxReceiveMessageSize(-1);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
    arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    const auto credentials =
        UsesTls() ? grpc::SslCredentials({.pem_root_certs = options_.ca_pem,
                                          .pem_private_key = options_.private_key_pem,
                                          .pem_cert_chain = options_.certificate_pem})
                  : grpc::InsecureChannelCredentials();
    return std::make_shared<Connection>(Connection{
        address,
        v1::Executor::NewStub(grpc::CreateCustomChannel(address, credentials, arguments))});
  }

  std::optional<v1::Failure> TryEachAddress(const v1::CompileRequest& request,
                                            v1::CompileResponse& response) {
    for (size_t tries = 1;; ++tries) {
      std::unique_lock lock(mutex_);
      if (!compile_connection_) compile_connection_ = NewConnection();
      const std::shared_ptr<Connection> connection = compile_connection_;
      lock.unlock();

      grpc::ClientContext context;
      Authorize(context);
      context.set_deadline(std::chrono::system_clock::now() + kCompileTimeout);
      const grpc::Status status = connection->stub->Compile(&context, request, &response);
      if (status.ok()) return std::nullopt;

      lock.lock();
      compile_connection_ = nullptr;
      // One more try than there are addresses, since the first may be on a stale connection.
      if (status.error_code() != grpc::UNAVAILABLE || tries > addresses_.size()) {
        return FailureOf(status, connection->address);
      }
    }
  }

  const ConnectOptions options_;
  const std::vector<std::string> addresses_;
  const std::optional<v1::Failure> refusal_;  // Why the options cannot be used.
  std::atomic<size_t> connections_made_ = 0;

  std::mutex mutex_;
  std::shared_ptr<Connection> compile_connection_;  // Guarded by mutex_.
};

}  // namespace

std::unique_ptr<Channel> Connect(ConnectOptions options) {
  return std::make_unique<GrpcChannel>(std::move(options));
}

}  // namespace sandglass::client
