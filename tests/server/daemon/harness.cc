#include "tests/server/daemon/harness.h"

#include <fcntl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/sync_stream.h>
#include <netinet/in.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;
using grpc::internal::RpcMethod;

std::string Quoted(const std::string& text) {
  std::string quoted;
  v1::Program program;
  program.set_source(text);
  google::protobuf::TextFormat::PrintFieldValueToString(
      program, v1::Program::descriptor()->FindFieldByName("source"), -1, &quoted);
  return quoted;
}

void Prepare(grpc::ClientContext& context, const std::string& key) {
  context.set_deadline(std::chrono::system_clock::now() + 2min);
  if (!key.empty()) context.AddMetadata("authorization", "Bearer " + key);
}

grpc::ByteBuffer BufferOf(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string BytesOf(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  if (!buffer.DumpToSingleSlice(&slice).ok()) return "";
  return {slice.begin(), slice.end()};
}

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

std::string Scrape(const std::string& address) {
  const sockaddr_in peer = Loopback(std::stoi(address.substr(address.rfind(':') + 1)));
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const std::string request = "GET /metrics HTTP/1.0\r\n\r\n";
  std::string response;
  if (connect(connection, reinterpret_cast<const sockaddr*>(&peer), sizeof peer) == 0 &&
      write(connection, request.data(), request.size()) > 0) {
    char bytes[4096];
    for (ssize_t size; (size = read(connection, bytes, sizeof bytes)) > 0;) {
      response.append(bytes, size);
    }
  }
  close(connection);
  return response;
}

}  // namespace

void ParseText(const std::string& text, google::protobuf::Message& message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument("not a " + message.GetTypeName() + ": " + text);
  }
}

bool ContainsFields(const google::protobuf::Message& message, const std::string& text) {
  const std::unique_ptr<google::protobuf::Message> expected(message.New());
  ParseText(text, *expected);
  google::protobuf::util::MessageDifferencer differencer;
  differencer.set_scope(google::protobuf::util::MessageDifferencer::PARTIAL);
  return differencer.Compare(*expected, message);
}

std::string Script(const std::string& source) {
  return " program { language: LANGUAGE_SANDSCRIPT source: " + Quoted(source) + " } ";
}

std::string Safescript(const std::string& source, const std::string& other_fields) {
  return " program { language: LANGUAGE_SAFESCRIPT source: " + Quoted(source) + " " + other_fields +
         " } ";
}

bool Eventually(const std::function<bool()>& condition) {
  for (const TimePoint end = Clock::now() + 1min; Clock::now() < end;) {
    if (condition()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "sandglass-XXXXXX";
  path_ = mkdtemp(pattern.data());
}

std::string TemporaryFolder::Write(const std::string& name, const std::string& text) const {
  std::ofstream(Path(name)) << text;
  return Path(name);
}

std::string TemporaryFolder::Read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(Path(name)).rdbuf();
  return text.str();
}

Process::Process(std::vector<std::string> command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, folder_.Path("output").c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  Signal(SIGKILL);
  Wait();
}

void Process::Signal(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

int Process::Wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int FreePort() {
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(listener, reinterpret_cast<sockaddr*>(&address), size) != 0) std::abort();
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  close(listener);
  return ntohs(address.sin_port);
}

struct TestStream::Parts {
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> wire;
  v1::ExecuteResponse message;
  int frames_taken = 0;
  std::optional<int> status;
};

TestStream::TestStream(const std::shared_ptr<grpc::Channel>& channel, const char* method,
                       const std::string& key)
    : parts_(std::make_unique<Parts>()) {
  Prepare(parts_->context, key);
  parts_->wire.reset(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          channel.get(), RpcMethod(method, RpcMethod::BIDI_STREAMING), &parts_->context));
}

TestStream::~TestStream() {
  parts_->context.TryCancel();
  Status();
}

void TestStream::Send(uint64_t id, const std::string& frame) {
  Send(FromText<v1::ExecuteRequest>("frames { execution_id: " + std::to_string(id) + " " + frame +
                                    " }"));
}

bool TestStream::Send(const v1::ExecuteRequest& request) {
  return parts_->wire->Write(BufferOf(request.SerializeAsString()));
}

void TestStream::SendBytes(const std::string& bytes) {
  parts_->wire->Write(BufferOf(bytes));
}

void TestStream::CloseInput() {
  parts_->wire->WritesDone();
}

v1::ServerFrame TestStream::Next() {
  while (parts_->frames_taken >= parts_->message.frames_size()) {
    const std::optional<std::string> bytes = NextBytes();
    if (!bytes) return {};
    EXPECT_TRUE(parts_->message.ParseFromString(*bytes));
    parts_->frames_taken = 0;
  }
  return parts_->message.frames(parts_->frames_taken++);
}

std::optional<std::string> TestStream::NextBytes() {
  grpc::ByteBuffer buffer;
  if (parts_->status || !parts_->wire->Read(&buffer)) return std::nullopt;
  return BytesOf(buffer);
}

int TestStream::Status() {
  while (NextBytes()) {
  }
  if (!parts_->status) parts_->status = parts_->wire->Finish().error_code();
  return *parts_->status;
}

TestClient::TestClient(const std::string& address, std::string key, const ClientTls& tls)
    : key_(std::move(key)) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Keeps the window small, so that a stream that is not read soon stalls.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetMaxReceiveMessageSize(-1);
  channel_ = grpc::CreateCustomChannel(
      address,
      tls.trusted_pem.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials({tls.trusted_pem, tls.key_pem, tls.certificate_pem}),
      arguments);
}

std::string TestClient::Call(const std::string& method, const std::string& request) {
  grpc::ClientContext context;
  Prepare(context, key_);
  grpc::ByteBuffer response;
  status_ = grpc::internal::BlockingUnaryCall(channel_.get(),
                                              RpcMethod(method.c_str(), RpcMethod::NORMAL_RPC),
                                              &context, BufferOf(request), &response)
                .error_code();
  return BytesOf(response);
}

v1::CompileResponse TestClient::Compile(const std::string& request) {
  v1::CompileResponse response;
  response.ParseFromString(Call("/sandglass.v1.Executor/Compile",
                                FromText<v1::CompileRequest>(request).SerializeAsString()));
  return response;
}

v1::RunResponse TestClient::Run(const std::string& request) {
  v1::RunResponse response;
  response.ParseFromString(
      Call("/sandglass.v1.Executor/Run", FromText<v1::RunRequest>(request).SerializeAsString()));
  return response;
}

bool TestClient::IsServing() {
  // A HealthCheckResponse whose first field is 1, SERVING.
  return Call("/grpc.health.v1.Health/Check", "") == "\x08\x01";
}

DaemonOptions TestServer::Options() {
  return {.listen = "127.0.0.1:0", .metrics = "127.0.0.1:0", .node = {.threads = 2}};
}

TestServer::TestServer(const std::string& config, DaemonOptions options)
    : logger_(*Logger::Open({Severity::kDebug, folder_.Path("log"), folder_.Path("usage")})) {
  std::signal(SIGPIPE, SIG_IGN);
  if (!config.empty()) options.config_file = folder_.Write("tenants.toml", config);
  auto daemon = Daemon::Start(std::move(options), *logger_);
  if (!daemon.ok()) throw std::runtime_error(daemon.failure().message);
  daemon_ = *std::move(daemon);
}

std::optional<Failure> TestServer::Reconfigure(const std::string& config) {
  folder_.Write("tenants.toml", config);
  return daemon_->Reload();
}

double TestServer::Metric(const std::string& name, const std::string& label) {
  std::istringstream page(Scrape(daemon_->metrics_address()));
  std::optional<double> sum;
  for (std::string line; std::getline(page, line);) {
    if (line.substr(0, line.find_first_of("{ ")) != "sandglass_" + name) continue;
    if (line.find(label) == std::string::npos) continue;
    sum = sum.value_or(0) + std::stod(line.substr(line.rfind(' ')));
  }
  if (!sum) throw std::invalid_argument("no metric " + name + " " + label);
  return *sum;
}

}  // namespace sandglass::server

void sandglass::v1::PrintTo(const ServerFrame& frame, std::ostream* out) {
  *out << frame.ShortDebugString().substr(0, 1000);
}
