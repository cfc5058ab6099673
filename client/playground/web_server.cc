#include "client/playground/web_server.h"

#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <chrono>
#include <thread>

namespace sandglass::playground {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr size_t kMaxBodyBytes = 8 << 20;
// Far above Beast's default, since a browser sends the cookies of every server on localhost. It is
// also the size of the read buffer, as Beast throws on a trailer that is longer than 65,533 bytes.
constexpr uint32_t kMaxHeaderBytes = 64'000;
constexpr int kMaxConnections = 64;
constexpr std::chrono::milliseconds kPause{100};
// For a request to arrive, and again for its response to be taken.
constexpr std::chrono::seconds kTransferTime{5};
constexpr char kContentPolicy[] = "default-src 'self'; img-src data:; frame-ancestors 'none'";

// Checking Host stops a page whose own name has been pointed at loopback. Any port will do, so
// that the playground can be reached through a tunnel.
bool IsFromOurPage(const http::request<http::string_body>& request) {
  const std::string host(request[http::field::host]);
  const std::string name = host.substr(0, host.find(':'));
  if (name != "127.0.0.1" && name != "localhost") return false;
  return request.method() == http::verb::get || request[http::field::origin] == "http://" + host;
}

// Beast's time-outs apply only to asynchronous operations.
template <typename Begin>
error_code WithTimeout(asio::io_context& io, boost::beast::tcp_stream& stream, Begin begin) {
  error_code result;
  stream.expires_after(kTransferTime);
  begin([&result](error_code error, size_t /*bytes*/) { result = error; });
  io.restart();
  io.run();
  return result;
}

WebResponse Respond(asio::io_context& io, boost::beast::tcp_stream& stream,
                    const WebHandler& handler) {
  boost::beast::flat_buffer buffer(kMaxHeaderBytes);
  http::request_parser<http::string_body> parser;
  parser.header_limit(kMaxHeaderBytes);
  parser.body_limit(kMaxBodyBytes);
  const error_code error =
      WithTimeout(io, stream, [&](auto done) { http::async_read(stream, buffer, parser, done); });
  if (error == http::error::body_limit)
    return {.status = 413, .body = "The request is over 8 MiB."};
  if (error) return {.status = 400, .body = error.message()};

  auto& request = parser.get();
  if (!IsFromOurPage(request)) return {.status = 403, .body = "Only the playground may ask this."};
  return handler({.is_post = request.method() == http::verb::post,
                  .path = std::string(request.target().substr(0, request.target().find('?'))),
                  .body = std::move(request.body())});
}

// A time-out closes the socket, so a connection that a browser opened in advance gets no answer.
void ServeConnection(tcp::socket socket, const WebHandler& handler) {
  asio::io_context io;
  boost::beast::tcp_stream stream(io);
  stream.socket().assign(tcp::v4(), socket.release());
  WebResponse answer = Respond(io, stream, handler);
  http::response<http::string_body> response;
  response.result(answer.status);
  response.set(http::field::content_type, answer.content_type + "; charset=utf-8");
  response.set(http::field::cache_control, "no-store");
  response.set("Content-Security-Policy", kContentPolicy);
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  response.body() = std::move(answer.body);
  response.prepare_payload();
  WithTimeout(io, stream, [&](auto done) { http::async_write(stream, response, done); });
}

}  // namespace

Failure ServeWeb(uint16_t port, const std::function<void(const std::string& url)>& on_listening,
                 const WebHandler& handler) {
  asio::io_context io;
  tcp::acceptor acceptor(io);
  try {
    acceptor = tcp::acceptor(io, {asio::ip::address_v4::loopback(), port});
  } catch (const boost::system::system_error& error) {
    return {
        .code = ErrorCode::kArgument,
        .message = "cannot listen on port " + std::to_string(port) + ": " + error.code().message()};
  }
  on_listening("http://127.0.0.1:" + std::to_string(acceptor.local_endpoint().port()) + "/");
  std::atomic<int> open_connections = 0;
  while (true) {
    while (open_connections >= kMaxConnections) std::this_thread::sleep_for(kPause);
    error_code error;
    tcp::socket socket = acceptor.accept(error);
    if (error) {
      std::this_thread::sleep_for(kPause);  // Descriptors may have run out.
      continue;
    }
    ++open_connections;
    std::thread([&, socket = std::move(socket)]() mutable {
      ServeConnection(std::move(socket), handler);
      --open_connections;
    }).detach();
  }
}

}  // namespace sandglass::playground
