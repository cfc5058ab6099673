// sandglassd: reads the command line, starts the server, and waits for signals.

#include <pthread.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>

#include "server/daemon/daemon.h"
#include "server/daemon/machine.h"
#include "server/tenants/api_key.h"
#include "server/tenants/settings_file.h"
#include "server/transport/address.h"

// jemalloc's settings: memory that has been free for a second goes back to the system, also when
// the server is idle. MALLOC_CONF in the environment overrides them.
extern "C" {
const char* malloc_conf = "background_thread:true,max_background_threads:1,dirty_decay_ms:1000";
}

namespace sandglass::server {
namespace {

// The compilers need 1 MB, whatever limit the shell has set.
constexpr size_t kThreadStackBytes = 8 << 20;
constexpr double kLongestDrainSeconds = 24 * 3600;

struct CommandLine {
  DaemonOptions daemon;
  LogOptions log;
  bool check_config = false;
  bool new_key = false;
};

HostAndPort RequireAddress(const std::string& flag, const std::string& address) {
  const std::optional<HostAndPort> parts = SplitAddress(address);
  if (!parts) throw CLI::ValidationError(flag, "expected HOST:PORT");
  return *parts;
}

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// An empty name, as from an unset variable, must not turn off what the file would have required.
CLI::Option* AddFile(CLI::App& app, const std::string& flag, const std::string& form,
                     const std::string& help, std::string& file) {
  const auto fault = [](const std::string& name) {
    return name.empty() ? "the name is empty" : "";
  };
  return app.add_option(flag, file, help)->type_name(form)->check(fault);
}

CLI::Option* AddText(CLI::App& app, const std::string& flag, const std::string& form,
                     const std::string& help, const std::function<void(const std::string&)>& use) {
  return app.add_option_function<std::string>(flag, use, help)->type_name(form);
}

void AddSeconds(CLI::App& app, const std::string& flag, Duration& value, const std::string& help) {
  const auto store = [&value](double seconds) {
    value = std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
  };
  app.add_option_function<double>(flag, store, help)
      ->check(CLI::Range(0.0, kLongestDrainSeconds).description(""))
      ->type_name("SECONDS")
      ->default_str(std::to_string(WholeMs(value) / 1000));
}

void AddNetworkFlags(CLI::App& app, DaemonOptions& options) {
  AddText(app, "--listen", "HOST:PORT", "Where to serve gRPC; or unix:PATH", [&](const auto& text) {
    if (!UnixSocketPath(text)) RequireAddress("--listen", text);
    options.listen = text;
  })->default_str(options.listen);
  AddText(app, "--metrics", "HOST:PORT", "Where to serve /metrics; or off", [&](const auto& text) {
    if (text != "off") RequireAddress("--metrics", text);
    options.metrics = text == "off" ? "" : text;
    options.metrics_required = true;
  })->default_str(options.metrics);
  AddText(app, "--redis", "HOST:PORT", "Share tenants' budgets through it", [&](const auto& text) {
    const HostAndPort redis = RequireAddress("--redis", text);
    options.redis = {redis.host, redis.port, Environment("SANDGLASS_REDIS_USER"),
                     Environment("SANDGLASS_REDIS_PASSWORD")};
  });

  TlsFiles& tls = options.tls;
  CLI::Option* certificate =
      AddFile(app, "--tls-cert", "PEM", "The certificate chain", tls.certificate);
  CLI::Option* key = AddFile(app, "--tls-key", "PEM", "Its private key", tls.key);
  certificate->needs(key);
  key->needs(certificate);
  AddFile(app, "--tls-client-ca", "PEM", "Require client certificates that it signed",
          tls.client_ca)
      ->needs(certificate);
  app.add_flag("--allow-plaintext", options.allow_plaintext, "Serve a network without TLS");
  app.add_flag("--allow-anonymous", options.allow_anonymous, "Serve a network without keys");
}

void AddNodeFlags(CLI::App& app, DaemonOptions& options) {
  app.add_option("--threads", options.node.threads, "Threads that run programs")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  const std::string help = "The budget for all runs and caches (default: 70% of what is available)";
  AddText(app, "--memory", "SIZE", help, [&](const auto& text) {
    options.node.memory_bytes = ParseByteSize(text).value_or(0);
    if (options.node.memory_bytes == 0) {
      throw CLI::ValidationError("--memory", "expected a size such as 4GiB");
    }
  });
  AddSeconds(app, "--drain-delay", options.drain_delay, "Keep serving this long after SIGTERM");
  AddSeconds(app, "--drain-grace", options.drain_grace, "Then give runs this long to end");
}

void AddFlags(CLI::App& app, CommandLine& line) {
  app.set_version_flag("--version", "sandglassd " SANDGLASS_VERSION);
  AddFile(app, "--config", "TOML", "The tenants; SIGHUP reads it again", line.daemon.config_file);
  const auto check = [&line](const std::string& file) {
    line.check_config = true;
    if (!file.empty()) line.daemon.config_file = file;
  };
  AddText(app, "--check-config", "[TOML]", "Check the settings, and exit", check)->expected(0, 1);
  app.add_flag("--new-key", line.new_key, "Print a new API key and its hash, and exit");
  AddNetworkFlags(app, line.daemon);
  AddNodeFlags(app, line.daemon);

  static const std::map<std::string, Severity> kSeverities = {{"debug", Severity::kDebug},
                                                              {"info", Severity::kInfo},
                                                              {"warning", Severity::kWarning},
                                                              {"error", Severity::kError}};
  AddText(app, "--log-level", "LEVEL", "The least to log",
          [&line](const auto& name) { line.log.least = kSeverities.at(name); })
      ->check(CLI::IsMember(kSeverities))
      ->default_str("info");
  AddFile(app, "--usage-log", "FILE", "Append a record of each run; - for stdout",
          line.log.usage_file);
}

int Report(const Failure& failure) {
  std::cerr << "sandglassd: " << failure.message << '\n';
  return EXIT_FAILURE;
}

int PrintNewKey() {
  const std::string key = NewApiKey();
  std::cout << "key:  " << key << "\nhash: " << HashApiKey(key) << '\n';
  return EXIT_SUCCESS;
}

int CheckConfig(const DaemonOptions& options) {
  if (options.config_file.empty()) return Report({.message = "--check-config needs a file"});
  const Result<std::vector<TenantSettings>> tenants = LoadTenants(options);
  if (!tenants.ok()) return Report(tenants.failure());
  if (const std::optional<Failure> failure = CheckTlsFiles(options.tls)) return Report(*failure);
  std::cout << options.config_file << ": ok, " << tenants->size() << " tenant(s)\n";
  return EXIT_SUCCESS;
}

// Must come before the first thread, which inherits all this. Returns the signals to wait for.
sigset_t PrepareThreads() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kThreadStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);

  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Each connection takes a descriptor. The usual soft limit, 1,024, is for programs that use select.
void RaiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

int Serve(const CommandLine& line) {
  RaiseDescriptorLimit();
  const sigset_t signals = PrepareThreads();
  const Result<std::shared_ptr<Logger>> logger = Logger::Open(line.log);
  if (!logger.ok()) return Report(logger.failure());
  RedirectLibraryLogs([weak = std::weak_ptr(*logger)](std::string_view message) {
    if (const auto alive = weak.lock()) {
      alive->Write(Severity::kWarning, "grpc", JsonObjectWriter().String("message", message));
    }
  });
  const Result<std::unique_ptr<Daemon>> daemon = Daemon::Start(line.daemon, **logger);
  if (!daemon.ok()) return Report(daemon.failure());

  int signal = 0;
  while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) (*daemon)->Reload();

  // A second interrupt from the terminal ends the process at once.
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_UNBLOCK, &interrupt, nullptr);
  (*daemon)->Drain();
  return EXIT_SUCCESS;
}

int Main(int argc, char** argv) {
  CommandLine line;
  line.daemon.metrics_required = false;
  line.daemon.node.threads = AvailableCores();
  line.daemon.node.memory_bytes = AvailableMemoryBytes() / 10 * 7;

  CLI::App app("Runs Safescript and SandScript programs for gRPC callers.", "sandglassd");
  AddFlags(app, line);
  CLI11_PARSE(app, argc, argv);
  if (line.new_key) return PrintNewKey();
  return line.check_config ? CheckConfig(line.daemon) : Serve(line);
}

}  // namespace
}  // namespace sandglass::server

int main(int argc, char** argv) {
  return sandglass::server::Main(argc, argv);
}
