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

}  // namespace

std::string ReadTextFile(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw SystemError("read", path);
  std::string text;
  char buffer[16 << 10];
  while (const size_t count = std::fread(buffer, 1, sizeof buffer, file.get())) {
    text.append(buffer, count);
    if (text.size() > kMaxFileBytes)
      throw CommandError(ErrorCode::kLimit, path + " is over 256 MiB");
  }
  if (std::ferror(file.get())) throw SystemError("read", path);
  if (!client::IsUtf8(text)) {
    throw CommandError(ErrorCode::kSyntax, path + " is not UTF-8: save it in that encoding");
  }
  return text;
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
