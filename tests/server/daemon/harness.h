// The real server on a free loopback port, and a bare gRPC client for it. Messages are written in
// protobuf's text format.

#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sandglass/v1/executor.pb.h"
#include "server/daemon/daemon.h"

namespace grpc {
class Channel;
}

namespace sandglass::server {

void ParseText(const std::string& text, google::protobuf::Message& message);
bool ContainsFields(const google::protobuf::Message& message, const std::string& text);

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  ParseText(text, message);
  return message;
}

// The message has at least these fields, with these values.
MATCHER_P(Has, text, std::string(text)) {
  return ContainsFields(arg, text);
}

// The `program` field for a source.
std::string Script(const std::string& source);
std::string Safescript(const std::string& source, const std::string& other_fields = "");

// Polls for up to a minute.
bool Eventually(const std::function<bool()>& condition);

// Removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  std::string Path(const std::string& name) const { return path_ / name; }
  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& text) const;
  std::string Read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

// Killed if it is still running.
class Process {
 public:
  explicit Process(std::vector<std::string> command);
  ~Process();

  void Signal(int signal) const;
  // Returns the exit code.
  int Wait();
  // Both standard output and standard error, so far.
  std::string output() const { return folder_.Read("output"); }

 private:
  TemporaryFolder folder_;
  pid_t id_ = 0;
};

int FreePort();

class TestStream {
 public:
  TestStream(const std::shared_ptr<grpc::Channel>& channel, const char* method,
             const std::string& key);
  // Cancels it, as a caller that vanishes would.
  ~TestStream();

  void Send(uint64_t id, const std::string& frame);
  bool Send(const v1::ExecuteRequest& request);
  void SendBytes(const std::string& bytes);
  void CloseInput();
  // A frame of no kind once the stream has ended.
  v1::ServerFrame Next();
  // A whole message; nothing once the stream has ended.
  std::optional<std::string> NextBytes();
  // Reads to the end, and returns the number of the gRPC status.
  int Status();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

inline constexpr int kStatusOk = 0;
inline constexpr int kStatusInvalidArgument = 3;
inline constexpr int kStatusDeadlineExceeded = 4;
inline constexpr int kStatusResourceExhausted = 8;
inline constexpr int kStatusUnavailable = 14;
inline constexpr int kStatusUnauthenticated = 16;

struct ClientTls {
  std::string trusted_pem;  // Empty for no TLS.
  std::string key_pem;
  std::string certificate_pem;
};

// One connection of its own.
class TestClient {
 public:
  explicit TestClient(const std::string& address, std::string key = "", const ClientTls& tls = {});

  v1::CompileResponse Compile(const std::string& request);
  v1::RunResponse Run(const std::string& request);
  TestStream Execute() { return {channel_, "/sandglass.v1.Executor/Execute", key_}; }
  TestStream WatchHealth() { return {channel_, "/grpc.health.v1.Health/Watch", key_}; }
  bool IsServing();
  // Of the last unary call.
  int status() const { return status_; }

 private:
  std::string Call(const std::string& method, const std::string& request);

  std::shared_ptr<grpc::Channel> channel_;
  std::string key_;
  int status_ = 0;
};

class TestServer {
 public:
  static DaemonOptions Options();

  // With no `config`, it has the default tenant.
  explicit TestServer(const std::string& config = "", DaemonOptions options = Options());

  TestClient Client(const std::string& key = "") { return TestClient(daemon_->address(), key); }
  Daemon& daemon() { return *daemon_; }
  std::optional<Failure> Reconfigure(const std::string& config);

  // The sum of the series of this name whose labels hold `label`. The name has no "sandglass_".
  double Metric(const std::string& name, const std::string& label = "");
  std::string log() const { return folder_.Read("log"); }
  std::string usage_log() const { return folder_.Read("usage"); }

 private:
  TemporaryFolder folder_;
  std::shared_ptr<Logger> logger_;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace sandglass::server

namespace sandglass::v1 {

// GoogleTest's own printing of a message is too long to read when it holds a large text.
void PrintTo(const ServerFrame& frame, std::ostream* out);

}  // namespace sandglass::v1
