#include "client/cli/modules.h"

#include <absl/strings/numbers.h>

#include <filesystem>
#include <future>

#include "client/cli/command_error.h"
#include "client/cli/files.h"
#include "core/base/digest.h"

namespace sandglass::cli {
namespace {

namespace fs = std::filesystem;

egress::HttpRequest RequestFor(const std::string& url) {
  const std::string rest = url.substr(url.find("://") + 3);
  const std::string authority = rest.substr(0, rest.find_first_of("/?#"));
  const size_t colon = authority.find(':');
  uint32_t port = 443;
  if (colon != authority.npos &&
      (!absl::SimpleAtoi(authority.substr(colon + 1), &port) || port > UINT16_MAX)) {
    throw CommandError(ErrorCode::kImport, "the URL has an invalid port");
  }
  return {.host = authority.substr(0, colon),
          .port = static_cast<uint16_t>(port),
          .path = rest.substr(authority.size())};
}

std::string Download(Context& context, const std::string& url) {
  const auto answer = std::make_shared<std::promise<Result<egress::HttpResponse>>>();
  context.SendHttps(RequestFor(url),
                    [answer](auto result) { answer->set_value(std::move(result)); });
  egress::HttpResponse response = ValueOrThrow(answer->get_future().get());
  if (response.status != 200) {
    const bool is_redirect = response.status / 100 == 3;
    throw CommandError(ErrorCode::kImport, url + " answered " + std::to_string(response.status) +
                                               (is_redirect ? "; redirects are not followed" : ""));
  }
  if (!client::IsUtf8(response.body)) throw CommandError(ErrorCode::kImport, url + " is not UTF-8");
  return std::move(response.body);
}

bool HasHash(const std::string& source, const std::string& hash) {
  const Result<std::string> actual = safescript::HashModule(source);
  return actual.ok() && *actual == hash;
}

// The hash leaves out parameter names and docs, so two URLs with one hash need not be alike.
fs::path CacheFile(const safescript::ImportedModule& module) {
  return UserFolder("XDG_CACHE_HOME", ".cache") /
         (ToHex(Sha256(module.name + " " + module.hash)) + ".ss");
}

// The cache only saves a download: a run goes on if it is unreadable, damaged or full.
template <typename Action>
void TryCache(Action action) {
  try {
    action();
  } catch (const CommandError&) {
  } catch (const fs::filesystem_error&) {
  }
}

std::string LoadUrl(Context& context, const safescript::ImportedModule& module, bool use_cache) {
  std::string source;
  if (use_cache) {
    TryCache([&] { source = ReadTextFile(CacheFile(module)); });
    if (!source.empty() && HasHash(source, module.hash)) return source;
  }
  // If its hash is not the stated one, compiling says so.
  source = Download(context, module.name);
  if (HasHash(source, module.hash)) TryCache([&] { ReplaceFile(CacheFile(module), source); });
  return source;
}

}  // namespace

safescript::ModuleTexts LoadImports(Context& context, const std::string& entry_file,
                                    const std::string& source, safescript::UnpinnedUrls unpinned) {
  // Pinning is about what a URL holds now.
  const bool use_cache = unpinned == safescript::UnpinnedUrls::kRefuse;
  const auto load = [&](const safescript::ImportedModule& module) -> Result<std::string> {
    try {
      if (module.is_url) return LoadUrl(context, module, use_cache);
      const fs::path path = fs::path(entry_file).parent_path() / module.name;
      if (fs::exists(path) && !fs::is_regular_file(path)) {
        throw CommandError(ErrorCode::kImport, path.string() + " is not a regular file");
      }
      return ReadTextFile(path == "-" ? "./-" : path);
    } catch (const CommandError& error) {
      return Failure{.code = ErrorCode::kImport, .message = error.report.failure().message()};
    }
  };
  return ValueOrThrow(safescript::LoadModules(source, load, unpinned), entry_file);
}

}  // namespace sandglass::cli
