#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sandglass::cli {

// The command line, as main.cc declares and explains it. Each command reads the part that it takes.
struct Options {
  bool json = false;

  // The service.
  std::string server;
  bool tls = false;
  std::string ca_file;
  std::string certificate_file;
  std::string private_key_file;
  std::string api_key_file;
  bool allow_plain_key = false;

  // The program.
  std::string file;
  std::string function;
  std::string ops_file;
  std::string policy_file;
  std::vector<std::string> allowed_networks;

  // A run.
  std::string args;
  std::vector<std::string> bindings;
  std::string replies_file;
  std::optional<uint64_t> fuel;
  std::string memory;
  std::vector<std::string> quotas;
  bool strict = false;
  std::string snapshot_file;

  // signature, diff, pin and prompt.
  std::string format = "json";
  std::string new_file;
  bool all_functions = false;
  bool write = false;
  std::string language = "sandscript";

  // script, get and repl.
  std::string code;
  std::string variable;
  std::string session_file;
  bool reset = false;

  // bench.
  uint64_t runs = 1000;
  uint64_t concurrency = 64;
  std::optional<double> rate;
  size_t streams = 2;
  bool uncached = false;
  bool journal = false;
  uint64_t reply_delay_ms = 0;

  // playground.
  uint16_t port = 0;
};

}  // namespace sandglass::cli
