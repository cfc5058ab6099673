#include "server/egress/https_client.h"

#include <gmock/gmock.h>

#include <latch>

#include "server/egress/address_guard.h"
#include "server/egress/http_call.h"
#include "tests/server/egress/tls_server.h"

namespace sandglass::egress {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kHost[] = "api.example.test";
constexpr char kPublicAddress[] = "203.0.113.7";
constexpr char kOk[] = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi";

// Whatever address a name resolves to, the connection goes to the test's own server.
struct Rig {
  explicit Rig(std::string response, const std::string& certified_name = kHost)
      : server(certified_name, std::move(response)) {}

  HttpsClientOptions Options() {
    return {.ca_file = trusted ? server.certificate_file() : "",
            .resolver = [this](const std::string&) { return addresses; },
            .connector =
                [this](const Endpoint& checked) {
                  dialled.push_back(checked.address);
                  return Endpoint{"127.0.0.1", server.port()};
                }};
  }

  Result<HttpResponse> Send(HttpRequest request = {.host = kHost}) {
    std::promise<Result<HttpResponse>> outcome;
    HttpsClient client(Options());
    client.Send(std::move(request), [&](auto result) { outcome.set_value(std::move(result)); });
    return outcome.get_future().get();
  }

  TlsServer server;
  bool trusted = true;
  Result<std::vector<std::string>> addresses = std::vector<std::string>{kPublicAddress};
  std::vector<std::string> dialled;
};

void ExpectFailure(const Result<HttpResponse>& result, ErrorCode code, const std::string& text) {
  ASSERT_FALSE(result.ok());
  EXPECT_EQ(result.failure().code, code);
  EXPECT_THAT(result.failure().message, HasSubstr(text));
}

TEST(HttpsClient, SendsACallAndReturnsItsReply) {
  Rig rig(kOk);
  const auto response = rig.Send(*RequestOfCall(R"([{"host": "api.example.test", "method": "POST",
      "path": "/a b/é?q=%20#part", "headers": {"x-n": 1, "content-length": "99"}, "body": "{}"}])"));
  ASSERT_TRUE(response.ok()) << response.failure().message;
  EXPECT_EQ(ReplyJson(*response), R"({"status":200,"body":"hi"})");
  EXPECT_EQ(rig.server.Request(),
            "POST /a%20b/%C3%A9?q=%20 HTTP/1.1\r\nHost: api.example.test\r\nx-n: 1\r\n"
            "Accept: */*\r\nAccept-Encoding: identity\r\nConnection: close\r\n"
            "User-Agent: sandglass\r\nContent-Type: text/plain;charset=UTF-8\r\n"
            "Content-Length: 2\r\n\r\n{}");
}

TEST(HttpsClient, ReadsEveryKindOfBody) {
  for (const char* response : {
           "HTTP/1.1 200 OK\r\n\r\nhi",
           "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\ni\r\n0\r\n\r\n",
           "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi",
       }) {
    const auto result = Rig(response).Send();
    ASSERT_TRUE(result.ok()) << response << result.failure().message;
    EXPECT_EQ(result->body, "hi");
  }
  EXPECT_FALSE(Rig("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut").Send().ok());
  EXPECT_EQ(ReplyJson({200, "\uFEFFok\xFF"}), "{\"status\":200,\"body\":\"ok\uFFFD\"}");
}

TEST(HttpsClient, VerifiesTheCertificate) {
  ExpectFailure(Rig(kOk, "other.example.test").Send(), ErrorCode::kRuntime, "hostname mismatch");
  ExpectFailure(Rig(kOk, "a*.example.test").Send(), ErrorCode::kRuntime, "hostname mismatch");
  EXPECT_TRUE(Rig(kOk, "*.example.test").Send({.host = "api.example.test."}).ok());
  ExpectFailure(Rig(kOk).Send({.host = "."}), ErrorCode::kRuntime, "cannot verify");
  Rig stranger(kOk);
  stranger.trusted = false;
  ExpectFailure(stranger.Send(), ErrorCode::kRuntime, "self-signed certificate");
}

TEST(HttpsClient, ReturnsARedirectWithoutFollowingIt) {
  Rig rig("HTTP/1.1 302 Found\r\nLocation: https://other.example.test/\r\n\r\n");
  EXPECT_EQ(rig.Send()->status, 302);
  EXPECT_THAT(rig.dialled, ElementsAre(kPublicAddress));
}

TEST(HttpsClient, GivesUpOnASlowReply) {
  ExpectFailure(Rig("").Send({.host = kHost, .timeout = std::chrono::milliseconds(50)}),
                ErrorCode::kRuntime, "no response in 50 ms");
}

TEST(HttpsClient, ManyRequestsForASlowNameHoldUpNoOther) {
  Rig rig(kOk);
  std::latch slow_answer(1);
  HttpsClientOptions options = rig.Options();
  options.resolver = [&](const std::string& host) -> Result<std::vector<std::string>> {
    if (host == kHost) return rig.addresses;
    slow_answer.wait();
    return Failure{.message = "no such host"};
  };
  constexpr int kSlowRequests = 100;
  std::latch slow_ones_ended(kSlowRequests);
  std::promise<bool> succeeded;
  HttpsClient client(options);
  for (int i = 0; i < kSlowRequests; ++i) {
    client.Send(HttpRequest{.host = "slow.example.test"},
                [&](auto) { slow_ones_ended.count_down(); });
  }
  client.Send(HttpRequest{.host = kHost}, [&](auto result) { succeeded.set_value(result.ok()); });
  EXPECT_TRUE(succeeded.get_future().get());
  slow_answer.count_down();
  slow_ones_ended.wait();
}

TEST(HttpsClient, RefusesAHugeBody) {
  for (const std::string length : {"Content-Length: 5000\r\n", ""}) {
    Rig rig("HTTP/1.1 200 OK\r\n" + length + "\r\n" + std::string(5000, 'x'));
    ExpectFailure(rig.Send({.host = kHost, .max_response_bytes = 1000}), ErrorCode::kLimit,
                  "over 1000 bytes");
  }
}

TEST(HttpsClient, RefusesAHugeHeaderOrTrailer) {
  const std::string head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n";
  const auto field = [](size_t bytes) { return "a: " + std::string(bytes, 'x') + "\r\n\r\n"; };
  for (const std::string& start : {head, head + "\r\n2\r\nhi\r\n0\r\n"}) {
    ExpectFailure(Rig(start + field(70'000)).Send(), ErrorCode::kRuntime, "over 64000 bytes");
  }
  EXPECT_EQ(Rig(head + field(60'000) + "2\r\nhi\r\n0\r\n" + field(60'000)).Send()->body, "hi");
}

TEST(HttpsClient, CanBeCancelled) {
  Rig rig("");
  std::promise<Result<HttpResponse>> outcome;
  HttpsClient client(rig.Options());
  const auto cancel = client.Send({.host = kHost}, [&](auto result) { outcome.set_value(result); });
  EXPECT_THAT(rig.server.Request(), HasSubstr("GET / HTTP/1.1"));
  cancel();
  ExpectFailure(outcome.get_future().get(), ErrorCode::kCancelled, kHost);
}

TEST(HttpsClient, ChecksAddressesAfterResolving) {
  Rig rig(kOk);
  rig.addresses = Failure{.message = "no such name"};
  ExpectFailure(rig.Send(), ErrorCode::kRuntime, "no such name");
  rig.addresses = std::vector<std::string>{"10.1.2.3", "192.168.0.1"};
  ExpectFailure(rig.Send(), ErrorCode::kPolicy, "private");
  EXPECT_THAT(rig.dialled, IsEmpty());
  EXPECT_TRUE(rig.Send({.host = kHost, .allowed_networks = {"10.0.0.0/8"}}).ok());
  EXPECT_THAT(rig.dialled, ElementsAre("10.1.2.3"));
}

TEST(HttpsClient, SendsNothingThatCouldGoElsewhere) {
  Rig rig(kOk);
  for (const HttpRequest& request : std::vector<HttpRequest>{
           {.host = "a.test/@b.test"},
           {.host = kHost, .method = "CONNECT"},
           {.host = kHost, .path = "@b.test/"},
           {.host = kHost, .path = "/\r\nHost: b.test"},
           {.host = kHost, .headers = {{"hOsT", "b.test"}}},
           {.host = kHost, .headers = {{"a", "1\r\nHost: b.test"}}},
           {.host = kHost, .headers = {{"a: b", "1"}}},
           {.host = kHost, .headers = {{"a", std::string(70000, 'x')}}},
       }) {
    ExpectFailure(rig.Send(request), ErrorCode::kRuntime, "not sent");
  }
  EXPECT_THAT(rig.dialled, IsEmpty());
}

TEST(AddressGuard, AllowsOnlyPublicAddresses) {
  for (const char* address :
       {"0.0.0.0", "10.0.0.1", "100.64.0.1", "127.9.9.9", "169.254.1.1", "172.31.255.255",
        "192.168.1.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "ff02::1",
        "::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::", "a name"}) {
    EXPECT_FALSE(MayConnect(address, {})) << address;
  }
  for (const char* address :
       {kPublicAddress, "172.32.0.0", "2001:db8::1", "64:ff9b::203.0.113.7"}) {
    EXPECT_TRUE(MayConnect(address, {})) << address;
  }
  for (const char* network : {"10.0.0.0/33", "10.0.0/8", "10", "::/x", ""}) {
    EXPECT_FALSE(IsNetwork(network)) << network;
  }
}

}  // namespace
}  // namespace sandglass::egress
