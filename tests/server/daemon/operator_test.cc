// Tenants, their limits, TLS, the fleet's budgets, and the sandglassd program.

#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "server/tenants/api_key.h"
#include "tests/server/daemon/harness.h"

namespace sandglass::server {
namespace {

using testing::HasSubstr;

// A tenant whose key is its name.
std::string Tenant(const std::string& name, const std::string& other_keys = "") {
  return "[tenants." + name + "]\napi_keys = ['" + HashApiKey(name) + "']\n" + other_keys + "\n";
}

std::string StartWaiting(const std::string& before = "") {
  return "start { host_functions { name: 'wait' returns_promise: true }" +
         Script(before + "; await wait()") + "}";
}

void ExpectRefused(const v1::Failure& failure, const std::string& limit) {
  EXPECT_THAT(failure, Has("code: 'overloaded' retryable: true"));
  EXPECT_THAT(failure.message(), HasSubstr(limit));
}

void ExpectNothingFor(TestClient client) {
  EXPECT_EQ(client.Run(Script("1")).ByteSizeLong(), 0);
  EXPECT_EQ(client.status(), kStatusUnauthenticated);
  EXPECT_EQ(client.Compile(Script("1")).ByteSizeLong(), 0);
  EXPECT_EQ(client.status(), kStatusUnauthenticated);
  TestStream stream = client.Execute();
  stream.Send(1, "start {" + Script("1") + "}");
  EXPECT_EQ(stream.Next().ByteSizeLong(), 0);
  EXPECT_EQ(stream.Status(), kStatusUnauthenticated);
}

TEST(Keys, AMissingOrWrongKeyGetsNothing) {
  TestServer server(Tenant("a"));
  for (const std::string& key : {std::string(), std::string("b"), HashApiKey("a")}) {
    ExpectNothingFor(server.Client(key));
  }
  EXPECT_EQ(server.Metric("cache_misses_total"), 0);
  EXPECT_EQ(server.Client("a").Run(Script("1")).result_json(), "1");
}

TEST(Keys, AWrongKeyDoesNotFallBackToTheAnonymousTenant) {
  TestServer server(Tenant("a", "anonymous = true"));
  ExpectNothingFor(server.Client("b"));
}

TEST(Keys, ARevokedKeyLosesEvenItsOpenStreams) {
  const std::string both = "['" + HashApiKey("old") + "', '" + HashApiKey("a") + "']";
  TestServer server("[tenants.a]\napi_keys = " + both);
  TestStream revoked = server.Client("old").Execute();
  TestStream kept = server.Client("a").Execute();
  for (TestStream* stream : {&revoked, &kept}) {
    stream->Send(1, StartWaiting());
    EXPECT_THAT(stream->Next(), Has("call {}"));
  }

  ASSERT_FALSE(server.Reconfigure(Tenant("a")));
  EXPECT_EQ(revoked.Status(), kStatusUnauthenticated);
  ExpectNothingFor(server.Client("old"));
  kept.Send(1, "reply { call_id: 1 }");
  EXPECT_THAT(kept.Next(), Has("done {}"));
}

TEST(Reload, ABadFileKeepsTheOldSettings) {
  TestServer server(Tenant("a"));
  const std::string id = server.Client("a").Run(Script("1")).program_id();
  EXPECT_TRUE(server.Reconfigure(Tenant("b") + "wieght = 2"));
  EXPECT_EQ(server.Metric("config_reload_ok"), 0);
  ExpectNothingFor(server.Client("b"));

  EXPECT_FALSE(server.Reconfigure(Tenant("a") + Tenant("b")));
  EXPECT_EQ(server.Metric("config_reload_ok"), 1);
  EXPECT_EQ(server.Client("a").Run("program { id: '" + id + "' }").result_json(), "1");
  EXPECT_EQ(server.Client("b").Run(Script("1")).result_json(), "1");
}

TEST(Isolation, NoTenantCanUseOrDetectAnothersProgram) {
  TestServer server(Tenant("a") + Tenant("b"));
  TestClient a = server.Client("a");
  TestClient b = server.Client("b");
  const std::string program = Safescript("main = (x = 1) => { return x }");
  const std::string id = a.Compile(program).program_id();
  ASSERT_TRUE(a.Compile(program).cached());

  const auto without_time = [](v1::RunResponse response) {
    response.clear_usage();
    return response.DebugString();
  };
  EXPECT_EQ(without_time(b.Run("program { id: '" + id + "' }")),
            without_time(b.Run("program { id: '" + std::string(64, '0') + "' }")));
  EXPECT_EQ(b.Compile("program { id: '" + id + "' }").failure().code(), "unknown_program");
  EXPECT_FALSE(b.Compile(Safescript("main = (y = 1) => { return y }")).cached());
  EXPECT_EQ(server.Metric("cache_hits_total", "tenant=\"b\""), 0);
}

TEST(Isolation, NoTenantCanReachOrDetectAnothersExecution) {
  TestServer server(Tenant("a") + Tenant("b"));
  TestStream a = server.Client("a").Execute();
  a.Send(1, StartWaiting());
  EXPECT_THAT(a.Next(), Has("call {}"));

  TestStream b = server.Client("b").Execute();
  b.Send(1, "reply { call_id: 1 value_json: '666' }");
  b.Send(1, "cancel {}");
  b.Send(1, "start {" + Script("2") + "}");
  EXPECT_THAT(b.Next(), Has("done { result_json: '2' }"));
  a.Send(1, "reply { call_id: 1 value_json: '1' }");
  EXPECT_THAT(a.Next(), Has("done { result_json: '1' }"));
}

TEST(Limits, ARequestCannotRaiseAQuotaOrLoosenAPolicy) {
  TestServer server(Tenant("a", "run.fuel = 1000\npolicy.hosts = ['a.com']"));
  TestClient client = server.Client("a");
  EXPECT_THAT(client.Run(Script("for (let i = 0; i < 5000; i++);") + "quotas { fuel: 1000000 }"),
              Has("failure { code: 'fuel' }"));
  EXPECT_THAT(client.Run(Safescript("main = () => { return httpRequest({ host: \"b.com\" }) }") +
                         "policy { hosts { names: '*' } }"),
              Has("failure { code: 'policy' }"));
}

TEST(Limits, ConcurrentRunsAndStreamsAreCountedByTenant) {
  TestServer server(Tenant("a", "limits = { concurrent_runs = 1, streams = 1 }") + Tenant("b"));
  TestClient a = server.Client("a");
  TestStream stream = a.Execute();
  stream.Send(1, StartWaiting());
  EXPECT_THAT(stream.Next(), Has("call {}"));
  ExpectRefused(a.Run(Script("1")).failure(), "concurrent_runs");
  ExpectRefused(a.Compile(Script("1")).failure(), "concurrent_runs");
  EXPECT_EQ(a.Execute().Status(), kStatusResourceExhausted);
  EXPECT_EQ(server.Client("b").Run(Script("1")).result_json(), "1");
  EXPECT_EQ(server.Metric("refusals_total", "concurrent_runs"), 2);

  stream.Send(1, "reply { call_id: 1 }");
  EXPECT_THAT(stream.Next(), Has("done {}"));
  EXPECT_EQ(a.Run(Script("1")).result_json(), "1");
}

TEST(Limits, OneTenantCannotTakeEveryStack) {
  TestServer server(Tenant("a", "limits.stacks = 1"));
  TestStream stream = server.Client("a").Execute();
  stream.Send(1, "start { session: true }");
  stream.Send(1, "command { gc {} }");
  EXPECT_THAT(stream.Next(), Has("command_result {}"));
  stream.Send(2, "start { session: true }");
  ExpectRefused(stream.Next().failed().failure(), "stacks");
  stream.Send(3, StartWaiting());
  EXPECT_THAT(stream.Next(), Has("call {}"));
}

constexpr char kHoldNineMegabytes[] = "globalThis.held = new Uint8Array(9e6)";

TEST(Limits, ATenantsRunsShareItsMemory) {
  TestServer server(Tenant("a", "limits.memory_bytes = '10MB'") + Tenant("b"));
  TestClient a = server.Client("a");
  EXPECT_THAT(a.Run(Script("const all = []; for (;;) all.push(new Uint8Array(1e5))")),
              Has("failure { code: 'memory' }"));
  TestStream stream = a.Execute();
  stream.Send(1, StartWaiting(kHoldNineMegabytes));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  ExpectRefused(a.Run(Script("1")).failure(), "memory_bytes");
  EXPECT_EQ(server.Client("b").Run(Script("1")).result_json(), "1");
}

TEST(Limits, TheNodesMemoryCoversAllTenants) {
  DaemonOptions options = TestServer::Options();
  options.node.memory_bytes = 11'000'000;  // The run holds over 80% of it, and under 90%.
  TestServer server(Tenant("a") + Tenant("b"), options);
  TestStream stream = server.Client("a").Execute();
  stream.Send(1, StartWaiting(kHoldNineMegabytes));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  ExpectRefused(server.Client("b").Run(Script("1")).failure(), "node_memory");
  stream.Send(1, "cancel {}");
  EXPECT_THAT(stream.Next(), Has("failed {}"));
  EXPECT_EQ(server.Client("b").Run(Script("1")).result_json(), "1");
}

TEST(Limits, TheRequestRateRefusesTheRestOfABurst) {
  TestServer server(Tenant("a", "limits.requests_per_second = 3"));
  TestStream stream = server.Client("a").Execute();
  std::string burst;
  for (int id = 1; id <= 5; ++id) {
    burst += "frames { execution_id: " + std::to_string(id) + " start {" + Script("1") + "} }";
  }
  stream.Send(FromText<v1::ExecuteRequest>(burst));
  for (int i = 0; i < 5; ++i) {
    const v1::ServerFrame frame = stream.Next();
    EXPECT_EQ(frame.has_done(), frame.execution_id() <= 3);
    if (frame.has_done()) continue;
    ExpectRefused(frame.failed().failure(), "requests_per_second");
    EXPECT_GT(frame.failed().failure().retry_after_ms(), 0);
  }
}

TEST(Limits, InAnOverloadStartsAreRefusedUnreadAndRunsUnderWayGoOn) {
  DaemonOptions options = TestServer::Options();
  options.node.threads = 1;
  TestServer server(Tenant("a", "limits.queue_delay_ms = 1"), options);
  TestStream stream = server.Client("a").Execute();
  stream.Send(1, StartWaiting());
  ASSERT_TRUE(stream.Next().has_call());

  // Each takes a whole slice to begin, and then a long time to end.
  TestStream flood = server.Client("a").Execute();
  v1::ExecuteRequest loops;
  for (int id = 1; id <= 20'000; ++id) {
    *loops.add_frames() = FromText<v1::ClientFrame>("start {" + Script("for (;;);") + "}");
    loops.mutable_frames()->rbegin()->set_execution_id(id);
  }
  flood.Send(loops);
  ASSERT_TRUE(Eventually([&] { return server.Metric("active_runs") > 10'000; }));
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  ExpectRefused(server.Client("a").Run(Script("1")).failure(), "queue_delay_ms");

  // A start with id 2 that would not parse, beside the reply.
  const auto reply = FromText<v1::ExecuteRequest>(
      "frames { execution_id: 1 reply { call_id: 1 value_json: '7' } }");
  stream.SendBytes("\x0a\x05\x08\x02\x12\x01\xff" + reply.SerializeAsString());
  const v1::ServerFrame refusal = stream.Next();
  EXPECT_EQ(refusal.execution_id(), 2);
  ExpectRefused(refusal.failed().failure(), "queue_delay_ms");
  EXPECT_THAT(stream.Next(), Has("execution_id: 1 done { result_json: '7' }"));
  EXPECT_EQ(server.Metric("refusals_total", "queue_delay_ms"), 2);
}

TEST(Limits, AnEmptyFuelBudgetSlowsRunsDown) {
  TestServer server(Tenant("a", "limits.fuel_per_minute = 60000"));
  const v1::RunResponse response =
      server.Client("a").Run(Script("for (;;);") + "quotas { deadline_ms: 500 }");
  EXPECT_EQ(response.failure().code(), "deadline");
  EXPECT_LT(response.usage().fuel(), 100'000);
  ExpectRefused(server.Client("a").Run(Script("1")).failure(), "fuel_per_minute");
}

TEST(Fairness, TenantsGetProcessorTimeByWeightAndNotByRuns) {
  DaemonOptions options = TestServer::Options();
  options.node.threads = 1;
  TestServer server(
      "[defaults]\nrun.fuel = 'unlimited'\n" + Tenant("few", "weight = 2") + Tenant("many"),
      options);
  TestStream few = server.Client("few").Execute();
  TestStream many = server.Client("many").Execute();
  const std::string loop = "start {" + Script("for (;;);") + "}";
  few.Send(1, loop);
  for (int id = 1; id <= 100; ++id) many.Send(id, loop);
  ASSERT_TRUE(Eventually([&] { return server.Metric("active_runs") == 101; }));

  const auto seconds = [&](const char* tenant) {
    return server.Metric("cpu_seconds_total", tenant);
  };
  const double few_before = seconds("few");
  const double many_before = seconds("many");
  ASSERT_TRUE(Eventually([&] { return seconds("many") > many_before + 0.5; }));
  EXPECT_NEAR((seconds("few") - few_before) / (seconds("many") - many_before), 2, 0.5);
}

class Fleet : public testing::Test {
 protected:
  void StartRedis() {
    redis_.emplace(std::vector<std::string>{"redis-server", "--bind", "127.0.0.1", "--port",
                                            std::to_string(port_), "--save", "", "--requirepass",
                                            "pw"});
  }

  TestServer Replica(const std::string& limits) {
    DaemonOptions options = TestServer::Options();
    options.redis = {.host = "127.0.0.1", .port = port_, .password = "pw"};
    return TestServer(Tenant("a", limits), options);
  }

  std::string AskRedis(std::vector<std::string> command) const {
    command.insert(command.begin(), {"redis-cli", "-h", "127.0.0.1", "-p", std::to_string(port_),
                                     "-a", "pw", "--no-auth-warning"});
    Process client(std::move(command));
    EXPECT_EQ(client.Wait(), 0);
    return client.output();
  }

  static bool SeesRedis(TestServer& server, bool up) {
    return Eventually([&] { return server.Metric("redis_up") == (up ? 1 : 0); });
  }

  const int port_ = FreePort();
  std::optional<Process> redis_;
};

TEST_F(Fleet, AFuelBudgetHoldsAcrossReplicas) {
  constexpr double kBudget = 5'000'000;
  const std::string limits = "limits.fuel_per_minute = 5_000_000";
  StartRedis();
  TestServer replicas[] = {Replica(limits), Replica(limits), Replica(limits)};
  std::vector<TestClient> clients;
  for (TestServer& replica : replicas) {
    ASSERT_TRUE(SeesRedis(replica, true));
    clients.push_back(replica.Client("a"));
  }

  const TimePoint start = Clock::now();
  double spent = 0;
  for (int refusals = 0; refusals < 3;) {
    refusals = 0;
    for (TestClient& client : clients) {
      const v1::RunResponse response = client.Run(Script("for (let i = 0; i < 2000; i++);"));
      spent += response.usage().fuel();
      refusals += response.has_failure();
    }
  }
  const double allowed = kBudget * (1 + Seconds(Clock::now() - start) / 60);
  EXPECT_NEAR(spent, allowed, kBudget / 10);
}

TEST_F(Fleet, ABucketWithAnEndlessDebtStartsAgain) {
  StartRedis();
  TestServer server = Replica("limits.fuel_per_minute = 1_000_000");
  ASSERT_TRUE(SeesRedis(server, true));
  ASSERT_EQ(AskRedis({"HSET", "sandglass:a:fuel", "level", "-inf", "at", "0"}), "2\n");
  EXPECT_EQ(server.Client("a").Run(Script("1")).result_json(), "1");
  ASSERT_TRUE(Eventually([&] {
    return AskRedis({"HGET", "sandglass:a:fuel", "level"}) != "-inf\n";
  }));
  EXPECT_EQ(server.Client("a").Run(Script("2")).result_json(), "2");
}

TEST_F(Fleet, ReplicasCarryOnWhileRedisIsDown) {
  TestServer server = Replica("limits.fuel_per_minute = 1000");
  EXPECT_EQ(server.Metric("redis_up"), 0);
  StartRedis();
  ASSERT_TRUE(SeesRedis(server, true));
  redis_.reset();
  ASSERT_TRUE(SeesRedis(server, false));
  const std::string program = Script("for (let i = 0; i < 2000; i++);");
  EXPECT_FALSE(server.Client("a").Run(program).has_failure());
  ExpectRefused(server.Client("a").Run(program).failure(), "fuel_per_minute");
}

class Tls : public testing::Test {
 protected:
  // Writes NAME.key and a self-signed NAME.pem, for `name` and for 127.0.0.1.
  void MakeIdentity(const std::string& name) {
    ASSERT_EQ(Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                       "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=" + name, "-addext",
                       "subjectAltName=DNS:" + name + ",IP:127.0.0.1", "-keyout",
                       folder_.Path(name + ".key"), "-out", folder_.Path(name + ".pem")})
                  .Wait(),
              0);
  }

  DaemonOptions Options() {
    MakeIdentity("server");
    DaemonOptions options = TestServer::Options();
    options.tls = {folder_.Path("server.pem"), folder_.Path("server.key")};
    return options;
  }

  // The status of a run by a caller who trusts the server's current certificate.
  int StatusFor(TestServer& server, const std::string& identity) {
    TestClient client(server.daemon().address(), "",
                      {folder_.Read("server.pem"), folder_.Read(identity + ".key"),
                       folder_.Read(identity + ".pem")});
    client.Run(Script("1"));
    return client.status();
  }

  TemporaryFolder folder_;
};

TEST_F(Tls, ANewCertificateIsPickedUpWithoutARestart) {
  TestServer server("", Options());
  EXPECT_EQ(StatusFor(server, "nobody"), kStatusOk);
  EXPECT_FALSE(server.Client().IsServing());
  MakeIdentity("server");
  EXPECT_TRUE(Eventually([&] { return StatusFor(server, "nobody") == kStatusOk; }));
}

TEST_F(Tls, AClientCertificateNamesItsTenant) {
  for (const char* name : {"known", "unlisted"}) MakeIdentity(name);
  DaemonOptions options = Options();
  options.tls.client_ca =
      folder_.Write("ca.pem", folder_.Read("known.pem") + folder_.Read("unlisted.pem"));
  TestServer server("[tenants.a]\nclient_names = ['known']", options);
  EXPECT_EQ(StatusFor(server, "known"), kStatusOk);
  EXPECT_EQ(StatusFor(server, "unlisted"), kStatusUnauthenticated);
  EXPECT_EQ(StatusFor(server, "nobody"), kStatusUnavailable);
  MakeIdentity("known");  // The right name, but not signed by the authority.
  EXPECT_EQ(StatusFor(server, "known"), kStatusUnavailable);
}

TEST_F(Tls, UnusableFilesAreNamed) {
  TlsFiles files = Options().tls;
  MakeIdentity("other");
  files.key = folder_.Path("other.key");
  EXPECT_THAT(CheckTlsFiles(files)->message, HasSubstr("other.key is not the unencrypted PEM key"));
  files.certificate = "no-such.pem";
  EXPECT_THAT(CheckTlsFiles(files)->message, HasSubstr("No such file"));
}

TEST(Exposure, ANetworkAddressNeedsTlsAndAuthentication) {
  DaemonOptions options{.listen = "192.0.2.1:7433"};
  EXPECT_THAT(LoadTenants(options).failure().message, HasSubstr("--allow-plaintext"));
  options.allow_plaintext = true;
  EXPECT_THAT(LoadTenants(options).failure().message, HasSubstr("--allow-anonymous"));
  options.allow_anonymous = true;
  EXPECT_TRUE(LoadTenants(options).ok());
  for (const char* local : {"localhost:1", "127.0.0.2:1", "[::1]:1", "unix:/run/a"}) {
    EXPECT_TRUE(LoadTenants({.listen = local}).ok()) << local;
  }
  EXPECT_FALSE(LoadTenants({.listen = "127.0.0.1.example.com:1"}).ok());
}

std::string After(const std::string& text, const std::string& marker) {
  const size_t start = text.find(marker) + marker.size();
  return text.substr(start, text.find_first_of("\"\n", start) - start);
}

TEST(Sandglassd, MakesKeysChecksReloadsAndExitsCleanly) {
  Process new_key({SANDGLASSD, "--new-key"});
  ASSERT_EQ(new_key.Wait(), 0);
  const std::string key = After(new_key.output(), "key:  ");
  const TemporaryFolder folder;
  const std::string config = folder.Write("tenants.toml", Tenant("a", "weight = 0"));
  Process bad_check({SANDGLASSD, "--check-config", config});
  EXPECT_EQ(bad_check.Wait(), 1);
  EXPECT_THAT(bad_check.output(), HasSubstr("tenants.toml:3: `weight`"));
  folder.Write("tenants.toml", Tenant("a"));
  EXPECT_EQ(Process({SANDGLASSD, "--config", config, "--check-config"}).Wait(), 0);

  Process server({SANDGLASSD, "--listen", "127.0.0.1:0", "--metrics", "off", "--config", config});
  const auto logs = [&](const std::string& event) {
    return Eventually([&] { return server.output().find(event) != std::string::npos; });
  };
  ASSERT_TRUE(logs("\"listening\""));
  const std::string address = After(server.output(), "\"address\":\"");
  Process rival({SANDGLASSD, "--listen", address, "--metrics", "off"});
  EXPECT_EQ(rival.Wait(), 1);
  EXPECT_THAT(rival.output(), HasSubstr("already in use"));

  ExpectNothingFor(TestClient(address, key));
  folder.Write("tenants.toml",
               "[tenants.a]\napi_keys = ['" + After(new_key.output(), "hash: ") + "']");
  server.Signal(SIGHUP);
  ASSERT_TRUE(logs("\"reloaded\""));
  EXPECT_EQ(TestClient(address, key).Run(Script("1+2")).result_json(), "3");
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
  EXPECT_TRUE(logs("\"stopped\""));
}

TEST(Sandglassd, AnEmptyFileNameTurnsNothingOff) {
  for (const std::string flag :
       {"--config", "--tls-cert", "--tls-key", "--tls-client-ca", "--usage-log"}) {
    Process server({SANDGLASSD, flag, "", "--new-key"});
    EXPECT_NE(server.Wait(), 0);
    EXPECT_THAT(server.output(), HasSubstr(flag + ": the name is empty"));
  }
}

TEST(Sandglassd, AUsageRecordThatCannotBeWrittenGoesToTheLog) {
  Process server({SANDGLASSD, "--listen=127.0.0.1:0", "--metrics=off", "--usage-log=/dev/full"});
  ASSERT_TRUE(Eventually([&] { return server.output().find("listening") != std::string::npos; }));
  TestClient(After(server.output(), "\"address\":\"")).Run(Script("1"));
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
  EXPECT_THAT(server.output(), HasSubstr(R"("event":"usage_not_written")"));
  EXPECT_THAT(server.output(), HasSubstr(R"("record":{"event":"usage","tenant":)"));
}

}  // namespace
}  // namespace sandglass::server
