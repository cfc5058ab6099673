#include "server/egress/https_client.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <map>
#include <mutex>
#include <thread>

#include "server/egress/address_guard.h"
#include "server/egress/wire_form.h"

namespace sandglass::egress {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Addresses = Result<std::vector<std::string>>;
using AddressHandler = std::function<void(const Addresses&)>;

constexpr size_t kResolverThreads = 16;
// Also the size of the read buffer. Beast applies its own limit to neither a chunk's header nor the
// trailers, and throws if a field is longer than 65,533 bytes.
constexpr uint32_t kMaxResponseHeaderBytes = 64'000;
constexpr size_t kReadBufferBytes = 16 << 10;

// Asio's own asynchronous look-ups share one thread, on which a slow name would hold up the rest.
Addresses ResolveByDns(asio::io_context& io, const std::string& host) {
  error_code error;
  std::vector<std::string> addresses;
  for (const auto& entry : tcp::resolver(io).resolve(host, "", error)) {
    addresses.push_back(entry.endpoint().address().to_string());
  }
  if (error) return Failure{.message = error.message()};
  return addresses;
}

// What all of a client's requests share.
struct Network {
  explicit Network(HttpsClientOptions client_options) : options(std::move(client_options)) {
    if (options.ca_file.empty()) {
      tls.set_default_verify_paths(tls_error);
    } else {
      tls.load_verify_file(options.ca_file, tls_error);
    }
    tls.set_verify_mode(asio::ssl::verify_peer);
    SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  }

  ~Network() {
    io.stop();
    thread.join();
    resolvers.stop();
    resolvers.join();
  }

  // On the network's thread. Requests for one name share a look-up, so that however many there are,
  // a slow name takes one thread.
  void Resolve(const std::string& host, AddressHandler handler) {
    std::vector<AddressHandler>& handlers = look_ups[host];
    handlers.push_back(std::move(handler));
    if (handlers.size() > 1) return;
    asio::post(resolvers, [this, host] {
      Addresses addresses = options.resolver ? options.resolver(host) : ResolveByDns(io, host);
      asio::post(io, [this, host, addresses = std::move(addresses)] {
        const auto look_up = look_ups.extract(host);
        for (const AddressHandler& waiting : look_up.mapped()) waiting(addresses);
      });
    });
  }

  const HttpsClientOptions options;
  std::map<std::string, std::vector<AddressHandler>> look_ups;
  asio::ssl::context tls{asio::ssl::context::tls_client};
  error_code tls_error;
  asio::io_context io{1};
  asio::thread_pool resolvers{kResolverThreads};
  std::thread thread{[this] {
    const auto keep_running = asio::make_work_guard(io);
    io.run();
  }};
};

// One request, on a connection of its own. It lives on the network's thread.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Network& network, HttpsClient::Callback callback)
      : network_(network),
        callback_(std::move(callback)),
        stream_(network.io, network.tls),
        timer_(network.io) {}

  void Start(Result<HttpRequest> request) {
    if (!request.ok()) return Finish(request.failure());
    request_ = *std::move(request);
    if (network_.tls_error) {
      return Fail("cannot load the trusted certificates: " + network_.tls_error.message());
    }
    timer_.expires_after(request_.timeout);
    timer_.async_wait([self = shared_from_this()](error_code) {
      self->Fail("no response in " + std::to_string(self->request_.timeout.count()) + " ms");
    });
    Resolve();
  }

  void Fail(const std::string& reason, ErrorCode code = ErrorCode::kRuntime) {
    Finish(Failure{.code = code, .message = "request to " + request_.host + " failed: " + reason});
  }

 private:
  // A completion handler that goes on with `step`, unless the exchange has failed or ended.
  auto Then(void (Exchange::*step)()) {
    return [self = shared_from_this(), step](error_code error, auto&&...) {
      if (!self->callback_) return;
      error ? self->FailWith(error) : ((*self).*step)();
    };
  }

  // The timer's handler keeps the exchange alive until it ends.
  void Resolve() {
    network_.Resolve(request_.host, [weak = weak_from_this()](const Addresses& addresses) {
      if (const auto self = weak.lock()) self->Connect(addresses);
    });
  }

  void Connect(const Addresses& addresses) {
    if (!callback_) return;
    if (!addresses.ok()) return Fail(addresses.failure().message);
    std::vector<tcp::endpoint> endpoints;
    for (const std::string& address : *addresses) {
      if (!MayConnect(address, request_.allowed_networks)) continue;
      Endpoint endpoint{address, request_.port};
      if (network_.options.connector) endpoint = network_.options.connector(endpoint);
      endpoints.emplace_back(asio::ip::make_address(endpoint.address), endpoint.port);
    }
    if (endpoints.empty()) {
      return Fail("its address is private, loopback or link-local", ErrorCode::kPolicy);
    }
    asio::async_connect(stream_.next_layer(), endpoints, Then(&Exchange::Handshake));
  }

  void Handshake() {
    SSL* ssl = stream_.native_handle();
    // TLS writes a name without DNS's final dot, and does not allow an address as the server name.
    const std::string name = request_.host.substr(0, request_.host.find_last_not_of('.') + 1);
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    // To OpenSSL, an empty name matches any certificate.
    if (name.empty() || !SSL_set1_host(ssl, name.c_str()) ||
        (!IsNetwork(name) && !SSL_set_tlsext_host_name(ssl, name.c_str()))) {
      return Fail("TLS cannot verify such a name");
    }
    error_code ignored;
    stream_.next_layer().set_option(tcp::no_delay(true), ignored);
    stream_.async_handshake(asio::ssl::stream_base::client, Then(&Exchange::Write));
  }

  void Write() {
    message_.method_string(request_.method);
    message_.target(request_.path);
    for (const auto& [name, value] : request_.headers) message_.insert(name, value);
    if (request_.body) message_.body() = *std::move(request_.body);
    message_.prepare_payload();
    http::async_write(stream_, message_, Then(&Exchange::Read));
  }

  void Read() {
    parser_.emplace();
    parser_->header_limit(kMaxResponseHeaderBytes);
    parser_->body_limit(request_.max_response_bytes);
    buffer_.reserve(kReadBufferBytes);
    http::async_read_header(stream_, buffer_, *parser_, Then(&Exchange::ReadBody));
  }

  void ReadBody() {
    const bool is_interim = parser_->get().result_int() / 100 == 1;
    if (is_interim) return Read();
    parser_->eager(true);
    ReadMoreOfBody();
  }

  void ReadMoreOfBody() {
    const size_t bytes = parser_->get().body().size();
    const size_t more = bytes - std::exchange(admitted_bytes_, bytes);
    if (request_.admit_body && !request_.admit_body(more)) {
      return Fail("the responses under way together need more than the memory quota",
                  ErrorCode::kMemory);
    }
    if (parser_->is_done()) return Respond();
    http::async_read_some(stream_, buffer_, *parser_, Then(&Exchange::ReadMoreOfBody));
  }

  void Respond() {
    Finish(HttpResponse{parser_->get().result_int(), std::move(parser_->get().body())});
  }

  void FailWith(error_code error) {
    if (error == http::error::body_limit) {
      return Fail("the response is over " + std::to_string(request_.max_response_bytes) + " bytes",
                  ErrorCode::kLimit);
    }
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      return Fail("its headers are over " + std::to_string(kMaxResponseHeaderBytes) + " bytes");
    }
    // Many servers end a body of unstated length by closing, without TLS's goodbye.
    if (error == asio::ssl::error::stream_truncated && parser_ && parser_->is_header_done() &&
        parser_->need_eof()) {
      return Respond();
    }
    const long verdict = SSL_get_verify_result(stream_.native_handle());
    if (verdict == X509_V_OK) return Fail(error.message());
    Fail(std::string("its certificate is refused: ") + X509_verify_cert_error_string(verdict));
  }

  void Finish(Result<HttpResponse> result) {
    if (!callback_) return;
    timer_.cancel();
    error_code ignored;
    stream_.next_layer().close(ignored);
    std::exchange(callback_, nullptr)(std::move(result));
  }

  Network& network_;
  HttpsClient::Callback callback_;  // Empty once the exchange has ended.
  HttpRequest request_;
  asio::ssl::stream<tcp::socket> stream_;
  asio::steady_timer timer_;
  http::request<http::string_body> message_;
  boost::beast::flat_buffer buffer_{kMaxResponseHeaderBytes};
  std::optional<http::response_parser<http::string_body>> parser_;
  size_t admitted_bytes_ = 0;
};

}  // namespace

class HttpsClient::Impl {
 public:
  explicit Impl(HttpsClientOptions options) : options_(std::move(options)) {}

  Network& network() {
    std::call_once(started_, [this] { network_.emplace(options_); });
    return *network_;
  }

 private:
  const HttpsClientOptions options_;
  std::once_flag started_;
  std::optional<Network> network_;
};

HttpsClient::HttpsClient(HttpsClientOptions options)
    : impl_(std::make_unique<Impl>(std::move(options))) {}

HttpsClient::~HttpsClient() = default;

HttpsClient::Canceller HttpsClient::Send(HttpRequest request, Callback callback) {
  Network& network = impl_->network();
  const auto exchange = std::make_shared<Exchange>(network, std::move(callback));
  asio::post(network.io, [exchange, request = ToWireForm(std::move(request))]() mutable {
    exchange->Start(std::move(request));
  });
  return [&network, weak = std::weak_ptr(exchange)] {
    asio::post(network.io, [weak] {
      if (const auto self = weak.lock()) self->Fail("cancelled", ErrorCode::kCancelled);
    });
  };
}

}  // namespace sandglass::egress
