// Runs that outlive their server: journals, draining, and the requests that the server sends.

#include <gtest/gtest.h>

#include <map>
#include <thread>

#include "tests/server/daemon/harness.h"
#include "tests/server/daemon/requests.h"
#include "tests/server/egress/tls_server.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// Adds a frame's journal to `snapshot`. Returns the first frame of another kind.
v1::ServerFrame NextRecorded(TestStream& stream, v1::Snapshot& snapshot) {
  v1::ServerFrame frame;
  while ((frame = stream.Next()).has_journal()) {
    snapshot.mutable_journal()->MergeFrom(frame.journal().entries());
    snapshot.mutable_replies()->MergeFrom(frame.journal().replies());
  }
  return frame;
}

v1::Snapshot StartRecorded(TestStream& stream, const std::string& start) {
  stream.Send(1, "start { journal: true " + start + " }");
  return FromText<v1::Snapshot>("version: 1 start { journal: true " + start + " }");
}

void Resume(TestStream& stream, const v1::Snapshot& snapshot) {
  stream.Send(1, "resume {" + snapshot.ShortDebugString() + "}");
}

TEST(Journal, ARunResumesOnAnotherServerWithoutRepeatingItself) {
  TestServer server;
  TestStream first = server.Client().Execute();
  v1::Snapshot snapshot = StartRecorded(first, kTools + Script(R"(
    const mark = Math.random() + Date.now();
    console.log('once');
    const a = await Tools.get(mark);
    [mark, a, await Tools.get(a)])"));
  EXPECT_THAT(NextRecorded(first, snapshot), Has("log { text: 'once' }"));
  std::string mark = NextRecorded(first, snapshot).call().args_json();
  mark.pop_back();
  first.Send(1, "reply { call_id: 1 value_json: '5' }");
  *snapshot.add_replies() = FromText<v1::Reply>("call_id: 1 value_json: '5'");
  EXPECT_THAT(NextRecorded(first, snapshot), Has("call { call_id: 2 }"));

  TestServer other;
  TestStream second = other.Client().Execute();
  v1::Snapshot ignored;
  Resume(second, snapshot);
  EXPECT_THAT(NextRecorded(second, ignored), Has("call { call_id: 2 repeated: true }"));
  second.Send(1, "reply { call_id: 2 value_json: '6' }");
  EXPECT_EQ(NextRecorded(second, ignored).done().result_json(), mark + ",5,6]");

  // The reply need not wait for the call to come again.
  second.Send(FromText<v1::ExecuteRequest>(
      "frames { execution_id: 1 resume {" + snapshot.ShortDebugString() +
      "} } frames { execution_id: 1 reply { call_id: 2 value_json: '7' } }"));
  EXPECT_EQ(NextRecorded(second, ignored).done().result_json(), mark + ",5,7]");

  const std::function<void(v1::Snapshot&)> damages[] = {
      [](v1::Snapshot& copy) { copy.set_version(2); },
      [](v1::Snapshot& copy) { copy.clear_replies(); },
      [](v1::Snapshot& copy) { copy.mutable_journal(0)->set_value(1); },
      [](v1::Snapshot& copy) { copy.mutable_journal(1)->clear_kind(); },
  };
  for (const auto& damage : damages) {
    v1::Snapshot copy = snapshot;
    damage(copy);
    Resume(second, copy);
    EXPECT_THAT(NextRecorded(second, ignored), Has(FailedWith("snapshot")));
  }
}

TEST(Drain, RunsFinishOrMoveAndLateOnesAreRefused) {
  TestServer server;
  TestClient client = server.Client();
  TestStream stream = client.Execute();
  v1::Snapshot snapshot = StartRecorded(stream, kTools + Script("await Tools.get()"));
  EXPECT_THAT(NextRecorded(stream, snapshot), Has("call {}"));
  stream.Send(2, Start("await Tools.get()"));
  EXPECT_THAT(stream.Next(), Has("call {}"));

  TestStream watch = client.WatchHealth();
  watch.SendBytes("");
  EXPECT_EQ(watch.NextBytes(), "\x08\x01");  // SERVING.

  const std::jthread draining([&] { server.daemon().Drain(); });
  std::map<uint64_t, v1::ServerFrame> notices;
  for (const v1::ServerFrame& frame : {stream.Next(), stream.Next()}) {
    notices[frame.execution_id()] = frame;
  }
  EXPECT_GT(notices[0].draining().grace_ms(), 0);
  EXPECT_GE(notices[0].draining().highest_execution_id(), 1);
  EXPECT_TRUE(notices[1].has_draining());
  EXPECT_FALSE(client.IsServing());
  EXPECT_EQ(watch.NextBytes(), "\x08\x02");  // NOT_SERVING.
  stream.Send(3, Start("1"));
  EXPECT_THAT(stream.Next(), Has("failed { failure { code: 'unavailable' retryable: true } }"));
  stream.Send(2, "reply { call_id: 1 value_json: '4' }");
  EXPECT_THAT(stream.Next(), Has("execution_id: 2 done { result_json: '4' }"));
  EXPECT_EQ(stream.Status(), kStatusOk);

  TestServer other;
  TestStream moved = other.Client().Execute();
  *snapshot.add_replies() = FromText<v1::Reply>("call_id: 1 value_json: '9'");
  Resume(moved, snapshot);
  EXPECT_THAT(NextRecorded(moved, snapshot), Has("done { result_json: '9' }"));
}

TEST(Drain, ARunThatOutlastsTheGracePeriodIsToldItsCalls) {
  DaemonOptions options = TestServer::Options();
  options.drain_grace = 10ms;
  TestServer server("", options);
  TestStream stream = server.Client().Execute();
  stream.Send(1, Start("await Tools.get()"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  const std::jthread draining([&] { server.daemon().Drain(); });
  EXPECT_THAT(stream.Next(), Has("draining {}"));
  const v1::ServerFrame last = stream.Next();
  EXPECT_THAT(last, Has("failed { failure { code: 'unavailable' } calls { call_id: 1 } }"));
  EXPECT_FALSE(last.failed().failure().retryable());
}

// Every name resolves to a private address, and every connection goes to `origin` on loopback.
class Egress : public testing::Test {
 protected:
  TestServer ServerWith(const std::string& egress_keys) { return ServerWith(egress_keys, origin_); }

  static TestServer ServerWith(const std::string& egress_keys, egress::TlsServer& origin) {
    DaemonOptions options = TestServer::Options();
    options.node.https = {
        .ca_file = origin.certificate_file(),
        .resolver = [](const std::string&) { return std::vector<std::string>{"10.1.2.3"}; },
        .connector =
            [&origin](const auto&) {
              return egress::Endpoint{"127.0.0.1", origin.port()};
            }};
    return TestServer("[tenants.a]\nanonymous = true\n[tenants.a.egress]\n" + egress_keys, options);
  }

  egress::TlsServer origin_{"api.example.com", "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"};
  const std::string allowed_ = "hosts = ['*.example.com']\nprivate_networks = ['10.0.0.0/8']";
  const std::string arguments_ = R"(args_json: '{"path":"/a b"}')";
};

TEST_F(Egress, TheServerSendsAllowedRequests) {
  TestServer server = ServerWith(allowed_);
  EXPECT_THAT(server.Client().Run(Safescript(kFetch) + arguments_), Has(R"(result_json: '"hi"')"));
  EXPECT_THAT(origin_.Request(), testing::StartsWith("GET /a%20b HTTP/1.1"));
}

TEST_F(Egress, APrivateAddressIsRefusedUnlessListed) {
  TestServer server = ServerWith("hosts = ['*']");
  EXPECT_THAT(server.Client().Run(Safescript(kFetch) + arguments_),
              Has("failure { code: 'policy' } calls { name: 'httpRequest' }"));
}

TEST_F(Egress, BodiesThatAreStillArrivingCountAsMemory) {
  egress::TlsServer origin("api.example.com", "HTTP/1.1 200 OK\r\n\r\n" + std::string(3 << 20, 'x'),
                           /*stalls=*/true);
  const std::string fetch_four = Safescript(R"(
    fetch = (path: string) => {
      return httpRequest({ host: "api.example.com", path: path, timeout: 60000 })
    }
    main = () => { return map(fetch, ["/a", "/b", "/c", "/d"]) })");

  TestServer server = ServerWith(allowed_ + "\n[tenants.a.run]\nmemory_bytes = '8MiB'", origin);
  v1::Failure failure = server.Client().Run(fetch_four).failure();
  EXPECT_EQ(failure.code(), "memory");
  EXPECT_THAT(failure.message(), HasSubstr("responses under way"));

  TestServer small = ServerWith(allowed_ + "\n[tenants.a.limits]\nmemory_bytes = '8MiB'", origin);
  failure = small.Client().Run(fetch_four).failure();
  EXPECT_EQ(failure.code(), "memory");
  EXPECT_THAT(failure.message(), HasSubstr("This tenant's runs together"));
}

TEST_F(Egress, OtherRequestsGoToTheCaller) {
  TestServer server = ServerWith("hosts = ['other.com']");
  TestStream stream = server.Client().Execute();
  stream.Send(1, "start {" + Safescript(kFetch) + arguments_ + "}");
  EXPECT_THAT(stream.Next(), Has("call { name: 'httpRequest' }"));
  ASSERT_FALSE(server.Reconfigure("[tenants.a]\nanonymous = true\negress.hosts = ['*']"));
  stream.Send(
      2, "start { host_functions { name: 'httpRequest' }" + Safescript(kFetch) + arguments_ + "}");
  EXPECT_THAT(stream.Next(), Has("execution_id: 2 call { name: 'httpRequest' }"));
}

TEST_F(Egress, AWriteIsNeverSentTwice) {
  std::string source = kFetch;
  source.replace(source.find("GET"), 3, "POST");
  TestServer server = ServerWith(allowed_);
  TestStream stream = server.Client().Execute();
  v1::Snapshot snapshot = StartRecorded(stream, Safescript(source) + arguments_);
  EXPECT_THAT(NextRecorded(stream, snapshot), Has(R"(done { result_json: '"hi"' })"));

  // The origin answers only once, so this result comes from the snapshot.
  v1::Snapshot ignored;
  Resume(stream, snapshot);
  EXPECT_THAT(NextRecorded(stream, ignored), Has(R"(done { result_json: '"hi"' })"));

  snapshot.clear_replies();
  snapshot.mutable_journal()->RemoveLast();
  Resume(stream, snapshot);
  EXPECT_THAT(NextRecorded(stream, ignored).failed().failure().message(),
              HasSubstr("Outcome unknown"));
}

}  // namespace
}  // namespace sandglass::server
