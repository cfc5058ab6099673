// The `sandglass` command line: every command and option is declared here.

#include <absl/synchronization/mutex.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/options.h"

namespace sandglass::cli {
namespace {

using CLI::App;

// CLI11 itself would read -1 as a huge number, and 010 as eight.
const CLI::Validator kWholeNumber(
    [](std::string& text) -> std::string {
      constexpr size_t kMaxDigits = 19;
      if (text.empty() || text.size() > kMaxDigits ||
          text.find_first_not_of("0123456789") != text.npos) {
        return "expected a whole number, not " + text;
      }
      text = std::to_string(std::stoull(text));
      return "";
    },
    "");

const CLI::Validator kAboveZero(
    [](const std::string& text) -> std::string {
      return std::strtod(text.c_str(), nullptr) > 0 ? "" : "expected a number above 0, not " + text;
    },
    "");

// A shell variable that is unset must not quietly drop a policy or a server.
const CLI::Validator kNotEmpty(
    [](const std::string& text) -> std::string { return text.empty() ? "the value is empty" : ""; },
    "");

CLI::Option* AddText(App& app, const char* name, std::string& value, const char* type,
                     const char* help) {
  return app.add_option(name, value, help)->type_name(type)->check(kNotEmpty);
}

void AddRepeated(App& app, const char* name, std::vector<std::string>& values, const char* type,
                 const char* help) {
  app.add_option(name, values, help)->type_name(type)->allow_extra_args(false)->check(kNotEmpty);
}

template <typename Number>
CLI::Option* AddNumber(App& app, const char* name, Number& value, const char* help) {
  return app.add_option(name, value, help)->type_name("N")->transform(kWholeNumber);
}

void AddJson(App& app, Options& options) {
  app.add_flag("--json", options.json, "Write events, one a line, and read replies as JSON");
}

void AddService(App& app, Options& options) {
  const std::string group = "The server (by default, the service runs in this process)";
  for (CLI::Option* option : {
           AddText(app, "--server", options.server, "HOST:PORT",
                   "Its address, or several with commas"),
           app.add_flag("--tls", options.tls, "Use TLS, trusting the system's certificates"),
           AddText(app, "--tls-ca", options.ca_file, "FILE",
                   "Use TLS, trusting these certificates"),
           AddText(app, "--tls-cert", options.certificate_file, "FILE",
                   "A certificate for mutual TLS"),
           AddText(app, "--tls-key", options.private_key_file, "FILE", "That certificate's key"),
           AddText(app, "--api-key-file", options.api_key_file, "FILE",
                   "In place of $SANDGLASS_API_KEY"),
           app.add_flag("--allow-plain-key", options.allow_plain_key,
                        "Send the key even without TLS"),
       }) {
    option->group(group);
  }
}

void AddLoading(App& app, Options& options) {
  AddText(app, "--ops", options.ops_file, "FILE", "Safescript's custom ops, as a JSON array");
  AddRepeated(app, "--allow-network", options.allowed_networks, "CIDR",
              "Let imports and requests reach this private network");
}

void AddFile(App& app, Options& options) {
  AddText(app, "FILE", options.file, "", "A .ss, .safescript, .js or .ts file")->required();
  AddLoading(app, options);
}

void AddFunction(App& app, Options& options) {
  AddText(app, "FUNCTION", options.function, "",
          "Safescript's entry: by default main, or the first");
}

void AddRules(App& app, Options& options) {
  AddRepeated(app, "--bind", options.bindings, "NAME[:async]", "Declare a host function");
  AddText(app, "--policy", options.policy_file, "FILE", "What the program may do, in TOML");
}

void AddQuotas(App& app, Options& options) {
  AddNumber(app, "--fuel", options.fuel, "The quota of work");
  AddText(app, "--memory", options.memory, "BYTES", "The quota of memory: 1000000, 64MiB");
  AddRepeated(app, "--quota", options.quotas, "NAME=N", "Any other quota, such as deadline_ms");
}

void AddReplies(App& app, Options& options) {
  AddText(app, "--replies", options.replies_file, "FILE",
          "A JSON object of names and their replies");
}

void AddRun(App& app, Options& options) {
  AddText(app, "--args", options.args, "JSON|@FILE", "The arguments");
  app.add_flag("--strict", options.strict,
               "Refuse SandScript that names an unknown tool or global");
}

void AddSnapshot(App& app, Options& options) {
  AddText(app, "--snapshot", options.snapshot_file, "FILE", "Keep the run here, for `resume`");
}

void AddResume(App& app, Options& options) {
  AddText(app, "FILE", options.snapshot_file, "", "What `run --snapshot` wrote")->required();
  AddRepeated(app, "--allow-network", options.allowed_networks, "CIDR",
              "Let requests reach this private network");
}

void AddTest(App& app, Options& options) {
  AddText(app, "FILE", options.file, "", "By default, every .ss file in a tests folder");
}

void AddFormat(App& app, Options& options) {
  AddText(app, "--format", options.format, "", "The last two draw Safescript's flows")
      ->check(CLI::IsMember({"json", "mermaid", "dot"}));
}

void AddDiff(App& app, Options& options) {
  AddText(app, "OLD", options.file, "", "The version that was approved")->required();
  AddText(app, "NEW", options.new_file, "", "The version to judge")->required();
  app.add_flag("--all", options.all_functions, "Compare every function, not only the entry");
}

void AddPin(App& app, Options& options) {
  app.add_flag("-w,--write", options.write, "Rewrite the file");
}

void AddPrompt(App& app, Options& options) {
  AddText(app, "LANGUAGE", options.language, "", "By default sandscript")
      ->transform(CLI::IsMember({"sandscript", "safescript"}, CLI::ignore_case));
}

void AddCode(App& app, Options& options) {
  app.add_option("CODE", options.code, "SandScript, or - to read it")->type_name("")->required();
}

void AddVariable(App& app, Options& options) {
  AddText(app, "NAME", options.variable, "", "A top-level variable")->required();
}

void AddSession(App& app, Options& options) {
  AddText(app, "--session", options.session_file, "FILE", "Where the session is kept")
      ->envname("SANDGLASS_SESSION");
}

void AddReset(App& app, Options& options) {
  app.add_flag("--reset", options.reset, "Begin a new session, which takes the quotas and policy");
}

void AddLoad(App& app, Options& options) {
  AddNumber(app, "--runs", options.runs, "How many runs (1000)")->check(kAboveZero);
  CLI::Option* concurrency =
      AddNumber(app, "--concurrency", options.concurrency, "Keep this many under way (64)");
  app.add_option("--rate", options.rate, "Start this many a second instead")
      ->type_name("N")
      ->check(kAboveZero)
      ->excludes(concurrency->check(kAboveZero));
  AddNumber(app, "--streams", options.streams, "Connections to share (2)")->check(kAboveZero);
  AddNumber(app, "--reply-delay", options.reply_delay_ms, "Hold each reply for N milliseconds")
      ->check(CLI::Range(0, 24 * 3600 * 1000).description(""));
  app.add_flag("--uncached", options.uncached, "Make each source distinct");
  app.add_flag("--journal", options.journal, "Journal the runs, so that they survive their server");
}

void AddPort(App& app, Options& options) {
  AddNumber(app, "--port", options.port, "By default, any that is free");
}

struct CommandEntry {
  const char* name;
  const char* help;
  Command command;
  std::vector<void (*)(App&, Options&)> option_groups;
};

std::vector<CommandEntry> Commands() {
  // clang-format off
  return {
      {"run", "Run a program", Run,
       {AddFile, AddFunction, AddRun, AddRules, AddReplies, AddQuotas, AddSnapshot, AddJson,
        AddService}},
      {"resume", "Continue a run from its snapshot", Resume,
       {AddResume, AddReplies, AddJson, AddService}},
      {"signature", "Print what a program can do", Signature,
       {AddFile, AddFunction, AddRules, AddFormat, AddJson, AddService}},
      {"hash", "Print a program's hash", Hash, {AddFile, AddJson, AddService}},
      {"test", "Run each Safescript function that has no parameters", Test,
       {AddTest, AddLoading, AddReplies, AddQuotas, AddService}},
      {"skill", "Print a Safescript file's docs as Markdown", Skill, {AddFile, AddService}},
      {"transpile-ts", "Turn Safescript into TypeScript", TranspileToTypeScript,
       {AddFile, AddFunction, AddService}},
      {"transpile-py", "Turn Safescript into Python", TranspileToPython,
       {AddFile, AddFunction, AddService}},
      {"pin", "Show or write each import's right perms and hash", Pin, {AddFile, AddPin}},
      {"diff", "List what a new version of a skill can do, and fail if it is more", Diff,
       {AddDiff, AddFunction, AddLoading, AddJson, AddService}},
      {"prompt", "Describe a language for a model's system prompt", Prompt, {AddPrompt}},
      {"script", "Run code in a stored SandScript session", Script,
       {AddCode, AddSession, AddReset, AddRules, AddQuotas, AddJson, AddService}},
      {"get", "Print a variable of that session", Get,
       {AddVariable, AddSession, AddJson, AddService}},
      {"repl", "Run SandScript a line at a time", Repl,
       {AddSession, AddReset, AddRules, AddQuotas, AddService}},
      {"playground", "Serve an editor and debugger on loopback", Playground, {AddPort, AddService}},
      {"bench", "Put a server under load", Bench,
       {AddFile, AddFunction, AddLoad, AddRun, AddRules, AddReplies, AddQuotas, AddJson,
        AddService}},
  };
  // clang-format on
}

int Main(std::vector<std::string> arguments) {
  if (arguments.empty()) arguments = {"--help"};
  const std::vector<CommandEntry> commands = Commands();
  const auto named = std::find_if(commands.begin(), commands.end(),
                                  [&](const auto& entry) { return entry.name == arguments[0]; });
  // Anything but a command is a file to run.
  const CommandEntry& chosen = named == commands.end() ? commands.front() : *named;
  const bool is_general =
      arguments[0] == "-h" || arguments[0] == "--help" || arguments[0] == "--version";
  if (named == commands.end() && !is_general) arguments.insert(arguments.begin(), chosen.name);

  Options options;
  App app("Runs Safescript and SandScript programs under quotas.", "sandglass");
  app.set_version_flag("--version", "sandglass " SANDGLASS_VERSION);
  app.require_subcommand(1);
  for (const CommandEntry& entry : commands) {
    App& subcommand = *app.add_subcommand(entry.name, entry.help);
    if (&entry != &chosen) continue;
    for (const auto add : entry.option_groups) add(subcommand, options);
  }
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    options.json = std::find(arguments.begin(), arguments.end(), "--json") != arguments.end();
    RefuseUsage(error.what(), options);
  }
  Execute(chosen.command, options);
}

}  // namespace
}  // namespace sandglass::cli

int main(int argc, char** argv) {
  // Debian's Abseil would record the order of every lock that gRPC takes.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return sandglass::cli::Main({argv + 1, argv + argc});
}
