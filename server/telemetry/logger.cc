#include "server/telemetry/logger.h"

#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <utility>

namespace sandglass::server {
namespace {

constexpr size_t kQueuedLines = 4096;
constexpr char kPattern[] = R"({"time":"%Y-%m-%dT%H:%M:%S.%fZ","level":"%l",%v)";

spdlog::level::level_enum LevelOf(Severity severity) {
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::debug, spdlog::level::info,
                                                   spdlog::level::warn, spdlog::level::err};
  return kLevels[static_cast<size_t>(severity)];
}

spdlog::sink_ptr SinkOf(const std::string& file) {
  if (file.empty()) return std::make_shared<spdlog::sinks::stderr_sink_st>();
  if (file == "-") return std::make_shared<spdlog::sinks::stdout_sink_st>();
  return std::make_shared<spdlog::sinks::basic_file_sink_st>(file);
}

// Puts in the log any usage record that its own file will not take, as when a disk is full.
class UsageSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  UsageSink(spdlog::sink_ptr file, Logger& log) : file_(std::move(file)), log_(log) {}

 private:
  void sink_it_(const spdlog::details::log_msg& line) override {
    try {
      file_->log(line);
      file_->flush();
    } catch (const spdlog::spdlog_ex& error) {
      const std::string record = "{" + std::string(line.payload.begin(), line.payload.end());
      log_.Write(Severity::kError, "usage_not_written",
                 JsonObjectWriter().String("reason", error.what()).Json("record", record));
    }
  }
  void flush_() override {}
  void set_formatter_(std::unique_ptr<spdlog::formatter> formatter) override {
    file_->set_formatter(std::move(formatter));
  }

  const spdlog::sink_ptr file_;
  Logger& log_;
};

std::string_view VerdictOf(const RunReport& report) {
  if (report.error == ErrorCode::kPolicy) return "refused";
  return report.began ? "allowed" : "unchecked";
}

JsonObjectWriter FieldsOf(std::string_view tenant, const RunReport& report) {
  JsonObjectWriter fields;
  fields.String("tenant", tenant)
      .Number("stream_id", report.stream_id)
      .Number("execution_id", report.execution_id);
  if (!report.trace_id.empty()) fields.String("trace_id", report.trace_id);
  if (!report.program_id.empty()) fields.String("program_id", report.program_id);
  fields.String("outcome", OutcomeOf(report))
      .String("policy", VerdictOf(report))
      .Number("fuel", report.usage.fuel)
      .Number("memory_bytes", report.usage.peak_memory_bytes)
      .Number("cpu_us", WholeUs(report.cpu_time))
      .Number("duration_us", WholeUs(report.latency));
  return fields;
}

}  // namespace

struct Logger::Channel {
  Channel(spdlog::sink_ptr sink, spdlog::async_overflow_policy when_full)
      : thread(std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1)),
        logger(std::make_shared<spdlog::async_logger>("", std::move(sink), thread, when_full)) {
    logger->set_pattern(kPattern, spdlog::pattern_time_type::utc);
    logger->flush_on(spdlog::level::trace);
  }

  // The pattern opens the object, and the fields close it.
  void Write(Severity severity, std::string_view event, const JsonObjectWriter& fields) const {
    const std::string object = fields.Finish();
    logger->log(LevelOf(severity), R"("event":"{}"{}{})", event, object == "{}" ? "" : ",",
                std::string_view(object).substr(1));
  }

  std::shared_ptr<spdlog::details::thread_pool> thread;
  std::shared_ptr<spdlog::logger> logger;
};

std::string_view OutcomeOf(const RunReport& report) {
  if (report.error) return ErrorCodeName(*report.error);
  return report.moved ? "moved" : "ok";
}

Logger::Logger() = default;
Logger::~Logger() = default;

Result<std::shared_ptr<Logger>> Logger::Open(const LogOptions& options) {
  using spdlog::async_overflow_policy;
  std::shared_ptr<Logger> opened(new Logger);
  try {
    opened->log_ =
        std::make_unique<Channel>(SinkOf(options.file), async_overflow_policy::overrun_oldest);
    if (!options.usage_file.empty()) {
      const auto sink = std::make_shared<UsageSink>(SinkOf(options.usage_file), *opened);
      opened->usage_ = std::make_unique<Channel>(sink, async_overflow_policy::block);
    }
  } catch (const spdlog::spdlog_ex& error) {
    return Failure{.code = ErrorCode::kArgument, .message = error.what()};
  }
  opened->log_->logger->set_level(LevelOf(options.least));
  return opened;
}

void Logger::Write(Severity severity, std::string_view event, const JsonObjectWriter& fields) {
  log_->Write(severity, event, fields);
}

void Logger::WriteRun(std::string_view tenant, const RunReport& report) {
  const Severity severity = report.error ? Severity::kInfo : Severity::kDebug;
  if (log_->logger->should_log(LevelOf(severity))) {
    log_->Write(severity, "run_ended", FieldsOf(tenant, report));
  }
  if (!usage_) return;
  JsonObjectWriter calls;
  for (const auto& [name, count] : *report.calls) calls.Number(name, count);
  usage_->Write(Severity::kInfo, "usage", FieldsOf(tenant, report).Json("calls", calls.Finish()));
}

bool Logger::keeps_usage() const {
  return usage_ != nullptr;
}

}  // namespace sandglass::server
