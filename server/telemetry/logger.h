// The server's log and its usage records, each a JSON object a line.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/json_text.h"
#include "core/base/result.h"
#include "server/service/observer.h"

namespace sandglass::server {

enum class Severity : uint8_t { kDebug, kInfo, kWarning, kError };

struct LogOptions {
  Severity least = Severity::kInfo;
  std::string file;        // Empty for standard error.
  std::string usage_file;  // Empty for no usage records, and "-" for standard output.
};

// A label for how a run ended: "ok", "moved" or its error code.
std::string_view OutcomeOf(const RunReport& report);

// Any thread. Lines are written on threads of its own. If the disk cannot keep up, the oldest log
// lines are dropped, but runs wait for their usage records.
class Logger {
 public:
  static Result<std::shared_ptr<Logger>> Open(const LogOptions& options);
  // Writes what is queued.
  ~Logger();

  // `event` is a fixed word, by which lines can be selected.
  void Write(Severity severity, std::string_view event, const JsonObjectWriter& fields = {});
  void WriteRun(std::string_view tenant, const RunReport& report);
  bool keeps_usage() const;

 private:
  struct Channel;
  Logger();

  std::unique_ptr<Channel> log_;
  std::unique_ptr<Channel> usage_;  // It writes to the log, so it is destroyed first.
};

}  // namespace sandglass::server
