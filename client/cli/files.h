// The files that users name. Each function throws CommandError.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sandglass::cli {

// The file's text as it is, which must be UTF-8. `-` is standard input.
std::string ReadTextFile(const std::string& path);
// The same, but a blank file is refused: a failed export must not pass for a policy or a key.
std::string ReadSettingsFile(const std::string& path);
// The next line of standard input, however it ends, or nothing at the end of the input.
std::optional<std::string> ReadInputLine();
// The file's JSON, checked and on one line.
std::string ReadJsonFile(const std::string& path);
// `text` checked and on one line. A failure names `origin`.
std::string CheckJson(std::string_view text, const std::string& origin);

// Writes the whole file or leaves it as it was. An existing file keeps its permissions.
void ReplaceFile(const std::filesystem::path& path, std::string_view text);

// The user's folder for Sandglass under `xdg_variable`, or else under `~/default_base`. It is made,
// private, if it is missing.
std::filesystem::path UserFolder(const char* xdg_variable, const char* default_base);

}  // namespace sandglass::cli
