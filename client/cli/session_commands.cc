// script, get and repl.

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/stored_session.h"
#include "core/base/line_endings.h"

namespace sandglass::cli {
namespace {

std::atomic<bool> interrupted = false;

std::string SessionPath(const Options& options) {
  if (!options.session_file.empty()) return options.session_file;
  return UserFolder("XDG_STATE_HOME", ".local/state") / "session";
}

// Whether more lines could make the chunk compile.
bool IsUnfinished(const v1::Failure& failure) {
  const std::string& message = failure.message();
  return client::HasCode(failure, ErrorCode::kSyntax) &&
         (message.find("never closed") != message.npos ||
          message.find("the program ends here") != message.npos);
}

// Nothing at the end of the input. Ctrl-C gives an empty line.
std::optional<std::string> ReadLine(const char* prompt) {
  // The line editor would read a file's CRLF as two line endings.
  if (!isatty(STDIN_FILENO)) return ReadInputLine();
  interrupted = false;
  const std::unique_ptr<char, void (*)(void*)> line(readline(prompt), std::free);
  if (interrupted.exchange(false)) {
    Print("\n");
    return "";
  }
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

// Reads and runs one chunk, of as many lines as it takes. Returns false at the end of the input.
bool Converse(StoredSession& session) {
  std::optional<std::string> chunk = ReadLine("> ");
  if (!chunk || *chunk == ".exit") return false;
  while (!chunk->empty()) {
    try {
      const std::string value = session.Evaluate(*chunk, interrupted);
      if (!value.empty()) PrintLine(value);
      break;
    } catch (const CommandError& error) {
      if (!IsUnfinished(error.report.failure())) throw;
      const std::optional<std::string> line = ReadLine("... ");
      if (!line || (line->empty() && isatty(STDIN_FILENO))) throw;
      *chunk += "\n" + *line;
    }
  }
  return true;
}

}  // namespace

int Script(Context& context) {
  const Options& options = context.options();
  const std::string code = AsUnixText(options.code == "-" ? ReadTextFile("-") : options.code);
  const std::string value =
      StoredSession(context, SessionPath(options)).Evaluate(code, interrupted);
  if (options.json) {
    PrintEvent(Event("done").String("text", value));
  } else if (!value.empty()) {
    PrintLine(value);
  }
  return 0;
}

int Get(Context& context) {
  const Options& options = context.options();
  const auto value = StoredSession(context, SessionPath(options)).Get(options.variable);
  if (!value) {
    throw CommandError(ErrorCode::kArgument, "the session has no variable " + options.variable);
  }
  if (options.json) {
    JsonObjectWriter event = Event("done");
    if (!value->json().empty()) event.Json("value", value->json());
    PrintEvent(event.String("type", value->type()).String("text", value->text()));
  } else {
    value->json().empty() ? PrintLine(value->text()) : PrintValue(value->json());
  }
  return 0;
}

int Repl(Context& context) {
  StoredSession session(context, context.options().session_file);
  if (isatty(STDIN_FILENO)) {
    PrintLine("SandScript. Ctrl-C interrupts, and Ctrl-D leaves.");
    struct sigaction on_interrupt = {};
    on_interrupt.sa_handler = [](int) { interrupted = true; };
    sigaction(SIGINT, &on_interrupt, nullptr);
  }
  // The line editor drops what is not a character of the locale, and source is always UTF-8.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  while (true) {
    try {
      if (!Converse(session)) return 0;
    } catch (const CommandError& error) {
      PrintError(error, /*as_json=*/false);
    }
  }
}

}  // namespace sandglass::cli
