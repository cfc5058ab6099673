#include "server/transport/listener.h"

#include <netinet/tcp.h>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <filesystem>
#include <list>
#include <set>
#include <thread>
#include <utility>

#include "server/transport/address.h"

namespace sandglass::server {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using boost::system::system_error;
using AnyProtocol = asio::generic::stream_protocol;
using UnixProtocol = asio::local::stream_protocol;

constexpr std::chrono::milliseconds kPauseAfterFailure{50};
// Drops a peer that has not acknowledged data for this long. A keepalive ping cannot find that
// out, since it waits behind the same data.
constexpr int kUnacknowledgedMs = 30'000;

bool IsMissingIpVersion(const system_error& error) {
  return error.code() == asio::error::address_family_not_supported ||
         error.code() == boost::system::errc::address_not_available;
}

class AsioListener final : public Listener {
 public:
  ~AsioListener() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
    std::error_code ignored;
    if (!socket_file_.empty()) std::filesystem::remove(socket_file_, ignored);
  }

  void Start(Handler handler) override {
    handler_ = std::move(handler);
    for (Door& door : doors_) Await(door);
    thread_ = std::thread([this] { io_.run(); });
  }

  int port() const override { return port_; }

  // This and BindHost throw system_error.
  void BindFile(const std::string& path) {
    const UnixProtocol::endpoint endpoint(path);
    std::error_code ignored;
    if (std::filesystem::is_socket(path, ignored)) {
      error_code error;
      UnixProtocol::socket(io_).connect(endpoint, error);
      const bool is_left_over = error == asio::error::connection_refused;
      if (is_left_over) std::filesystem::remove(path, ignored);
    }
    UnixProtocol::acceptor acceptor(io_, endpoint);
    Add(endpoint.protocol(), acceptor.release());
    socket_file_ = path;
  }

  void BindHost(const std::string& host, int port) {
    port_ = port;
    std::set<asio::ip::address> addresses;
    for (const auto& entry : tcp::resolver(io_).resolve(host, "")) {
      addresses.insert(entry.endpoint().address());
    }
    if (addresses.begin()->is_unspecified()) {
      if (TryBind(asio::ip::address_v6::any())) return;
      addresses = {asio::ip::address_v4::any()};
    }
    for (const asio::ip::address& address : addresses) TryBind(address);
    if (doors_.empty()) throw system_error(EADDRNOTAVAIL, boost::system::system_category());
  }

 private:
  struct Door {
    asio::basic_socket_acceptor<AnyProtocol> acceptor;
    asio::steady_timer pause;
  };

  // False if this machine does not have the address.
  bool TryBind(const asio::ip::address& address) try {
    const tcp::endpoint endpoint(address, port_);
    tcp::acceptor acceptor(io_, endpoint.protocol());
    if (address.is_v6()) acceptor.set_option(asio::ip::v6_only(false));
    // Accepted sockets inherit these.
    acceptor.set_option(tcp::no_delay(true));
    setsockopt(acceptor.native_handle(), IPPROTO_TCP, TCP_USER_TIMEOUT, &kUnacknowledgedMs,
               sizeof(kUnacknowledgedMs));
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    acceptor.bind(endpoint);
    acceptor.listen();
    port_ = acceptor.local_endpoint().port();
    Add(endpoint.protocol(), acceptor.release());
    return true;
  } catch (const system_error& error) {
    if (IsMissingIpVersion(error)) return false;
    throw;
  }

  void Add(const AnyProtocol& protocol, int descriptor) {
    doors_.push_back({{io_, protocol, descriptor}, asio::steady_timer(io_)});
    doors_.back().acceptor.non_blocking(true);
  }

  void Await(Door& door) {
    door.acceptor.async_wait(asio::socket_base::wait_read,
                             [this, &door](error_code) { AcceptOne(door); });
  }

  void AcceptOne(Door& door) {
    const int descriptor =
        accept4(door.acceptor.native_handle(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor >= 0) {
      handler_(descriptor);
      Await(door);
    } else if (errno == EAGAIN || errno == ECONNABORTED) {
      Await(door);
    } else {
      // Descriptors or memory have run out, and the connection waits in the kernel's queue.
      door.pause.expires_after(kPauseAfterFailure);
      door.pause.async_wait([this, &door](error_code) { Await(door); });
    }
  }

  asio::io_context io_{1};
  std::list<Door> doors_;
  int port_ = 0;
  std::string socket_file_;
  Handler handler_;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::Open(const std::string& address) {
  const auto refusal = [&](const std::string& reason) {
    return Failure{.code = ErrorCode::kUnavailable,
                   .message = "cannot listen on " + address + ": " + reason};
  };
  try {
    auto listener = std::make_unique<AsioListener>();
    if (const std::optional<std::string> path = UnixSocketPath(address)) {
      listener->BindFile(*path);
    } else if (const std::optional<HostAndPort> parts = SplitAddress(address)) {
      listener->BindHost(parts->host, parts->port);
    } else {
      return refusal("expected HOST:PORT or unix:PATH");
    }
    return std::unique_ptr<Listener>(std::move(listener));
  } catch (const system_error& error) {
    return refusal(error.code().message());
  }
}

}  // namespace sandglass::server
