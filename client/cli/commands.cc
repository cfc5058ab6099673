#include "client/cli/commands.h"

#include <cstdlib>
#include <exception>
#include <filesystem>

#include "client/cli/context.h"
#include "client/cli/output.h"
#include "client/playground/playground.h"
#include "server/egress/address_guard.h"

extern "C" const char kSafescriptPrompt[];
extern "C" const char kSandscriptPrompt[];

namespace sandglass::cli {
namespace {

// Output is flushed as it is written, and waiting for threads to wind down would only take time.
[[noreturn]] void Fail(const CommandError& error, const Options& options) {
  PrintError(error, options.json);
  std::_Exit(1);
}

}  // namespace

void Execute(Command command, const Options& options) {
  Context context(options);
  try {
    for (const std::string& network : options.allowed_networks) {
      if (egress::IsNetwork(network)) continue;
      throw CommandError(ErrorCode::kArgument, network + " is not a network such as 10.0.0.0/8");
    }
    std::_Exit(command(context));
  } catch (const CommandError& error) {
    Fail(error, options);
  } catch (const std::filesystem::filesystem_error& error) {
    Fail({ErrorCode::kArgument, error.path1().string() + ": " + error.code().message()}, options);
  } catch (const std::exception& error) {
    Fail({ErrorCode::kInternal, error.what()}, options);
  }
}

void RefuseUsage(const char* message, const Options& options) {
  Fail({ErrorCode::kArgument, std::string(message) + " (see sandglass --help)"}, options);
}

int Prompt(Context& context) {
  Print(context.options().language == "safescript" ? kSafescriptPrompt : kSandscriptPrompt);
  return 0;
}

int Playground(Context& context) {
  const auto announce = [](const std::string& url) { PrintLine("The playground is at " + url); };
  throw CommandError(playground::Serve(context.client(), context.options().port, announce));
}

}  // namespace sandglass::cli
