#include "client/cli/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>

#include "client/cli/command_error.h"
#include "core/base/json_text.h"
#include "core/base/source_text.h"

namespace sandglass::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFileBytes = 256 << 20;

CommandError SystemError(const char* action, const std::string& path) {
  const char* reason = std::strerror(errno);
  return {ErrorCode::kArgument, std::string("cannot ") + action + " " + path + ": " + reason};
}

void CheckSize(const std::string& text, const std::string& origin) {
  if (text.size() <= kMaxFileBytes) return;
  throw CommandError(ErrorCode::kLimit,
                     origin + " is over " + std::to_string(kMaxFileBytes >> 20) + " MiB");
}

void CheckEncoding(const std::string& text, const std::string& origin) {
  if (client::IsUtf8(text)) return;
  throw CommandError(ErrorCode::kSyntax, origin + " is not UTF-8: save it in that encoding");
}

}  // namespace

std::string ReadTextFile(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw SystemError("read", path);
  std::string text;
  char buffer[16 << 10];
  while (const size_t count = std::fread(buffer, 1, sizeof buffer, file.get())) {
    text.append(buffer, count);
    CheckSize(text, path);
  }
  if (std::ferror(file.get())) throw SystemError("read", path);
  CheckEncoding(text, path);
  return text;
}

std::string ReadSettingsFile(const std::string& path) {
  std::string text = ReadTextFile(path);
  if (WithoutByteOrderMark(text).find_first_not_of(" \t\r\n") == text.npos) {
    throw CommandError(ErrorCode::kArgument, path + " is empty");
  }
  return text;
}

std::optional<std::string> ReadInputLine() {
  // The LF of a CRLF is skipped by the next call, since looking ahead for it could block.
  static bool after_carriage_return = false;
  const std::string origin = "a line of standard input";
  int byte = getchar_unlocked();
  if (after_carriage_return && byte == '\n') byte = getchar_unlocked();
  if (byte == EOF) return std::nullopt;
  std::string line;
  for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getchar_unlocked()) {
    line.push_back(static_cast<char>(byte));
    CheckSize(line, origin);
  }
  after_carriage_return = byte == '\r';
  CheckEncoding(line, origin);
  return std::string(WithoutByteOrderMark(line));
}

std::string ReadJsonFile(const std::string& path) {
  return CheckJson(ReadTextFile(path), path);
}

std::string CheckJson(std::string_view text, const std::string& origin) {
  Result<std::string> json = FormatJson(WithoutByteOrderMark(text));
  if (!json.ok()) throw CommandError(ErrorCode::kArgument, origin + ": " + json.failure().message);
  return *std::move(json);
}

void ReplaceFile(const fs::path& path, std::string_view text) {
  const fs::path target = fs::weakly_canonical(path);
  const fs::path temporary = target.string() + "." + std::to_string(getpid());
  std::ofstream output(temporary, std::ios::binary);
  if (output && fs::exists(target)) fs::permissions(temporary, fs::status(target).permissions());
  output << text;
  output.close();
  if (!output || std::rename(temporary.c_str(), target.c_str()) != 0) {
    const CommandError error = SystemError("write", path);
    std::remove(temporary.c_str());
    throw error;
  }
}

fs::path UserFolder(const char* xdg_variable, const char* default_base) {
  const char* base = std::getenv(xdg_variable);
  const char* home = std::getenv("HOME");
  const bool has_base = base != nullptr && *base != '\0';
  if (!has_base && home == nullptr) {
    throw CommandError(ErrorCode::kArgument, std::string("set HOME or ") + xdg_variable);
  }
  fs::path folder = (has_base ? fs::path(base) : fs::path(home) / default_base) / "sandglass";
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  return folder;
}

}  // namespace sandglass::cli
