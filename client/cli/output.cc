#include "client/cli/output.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

namespace sandglass::cli {
namespace {

constexpr int kMaxListedLines = 10;

// The last word of an enumerator such as LOG_LEVEL_WARN, in lower case.
std::string LastWord(const std::string& enumerator) {
  return absl::AsciiStrToLower(enumerator.substr(enumerator.rfind('_') + 1));
}

JsonObjectWriter& AddPlace(JsonObjectWriter& object, const v1::SourceLocation& place) {
  if (!place.file().empty()) object.String("file", place.file());
  if (place.line() != 0) object.Number("line", place.line()).Number("column", place.column());
  return object;
}

std::string CallJson(const v1::CallRecord& call) {
  return JsonObjectWriter()
      .Number("id", call.call_id())
      .String("name", call.name())
      .String("args", call.args_preview())
      .String("outcome", LastWord(v1::CallOutcome_Name(call.outcome())))
      .String("reply", call.reply_preview())
      .Finish();
}

void PrintErrorEvent(const v1::Failed& report) {
  JsonObjectWriter event = Event("error");
  AddFailure(event, report.failure());
  std::vector<std::string> stack;
  for (const v1::StackEntry& entry : report.failure().stack()) {
    JsonObjectWriter object;
    stack.push_back(
        AddPlace(object.String("function", entry.function()), entry.location()).Finish());
  }
  if (!stack.empty()) event.Json("stack", JsonArray(stack));
  std::vector<std::string> calls;
  for (const v1::CallRecord& call : report.calls()) calls.push_back(CallJson(call));
  if (!calls.empty()) event.Json("calls", JsonArray(calls));
  if (report.has_usage()) event.Number("fuel", report.usage().fuel());
  PrintEvent(event);
}

// FILE:LINE:COLUMN, with a module's path made relative to the working folder.
std::string PlaceText(const v1::SourceLocation& place, const std::string& entry_file) {
  std::string file = place.file();
  if (file.empty()) {
    file = entry_file.empty() ? "<input>" : entry_file;
  } else if (!file.starts_with("https://")) {
    file = (std::filesystem::path(entry_file).parent_path() / file).lexically_normal();
  }
  return absl::StrCat(file, ":", place.line(), ":", place.column());
}

// The source line with a caret under the column. Tabs are kept, so that the two line up.
std::string Excerpt(const v1::Failure& failure) {
  const std::string number = std::to_string(failure.location().line());
  std::string padding;
  for (const char byte : failure.source_line()) {
    if ((byte & 0xC0) != 0x80) padding += byte == '\t' ? '\t' : ' ';
  }
  std::string excerpt = absl::StrCat("  ", number, " | ", failure.source_line(), "\n");
  const size_t before = failure.location().column() - 1;
  if (before > padding.size()) return excerpt;  // The line was cut short of the column.
  return absl::StrCat(excerpt, std::string(number.size() + 2, ' '), " | ",
                      padding.substr(0, before), "^\n");
}

std::string CallText(const v1::CallRecord& call) {
  return absl::StrCat("  call ", call.call_id(), ": ", call.name(), " ", call.args_preview(), " ",
                      LastWord(v1::CallOutcome_Name(call.outcome())),
                      call.reply_preview().empty() ? "" : " ", call.reply_preview(), "\n");
}

std::string ErrorText(const CommandError& error) {
  const v1::Failure& failure = error.report.failure();
  std::string text = "Error: " + failure.message() + "\n";
  if (failure.location().line() != 0) {
    absl::StrAppend(&text, "  --> ", PlaceText(failure.location(), error.entry_file), " (",
                    failure.code(), ")\n", failure.source_line().empty() ? "" : Excerpt(failure));
  }
  // A lone entry would only repeat the place.
  const int depth = failure.stack_size() > 1 ? failure.stack_size() : 0;
  for (int i = 0; i < std::min(depth, kMaxListedLines); ++i) {
    const v1::StackEntry& entry = failure.stack(i);
    absl::StrAppend(&text, "  in ", entry.function().empty() ? "<anonymous>" : entry.function(),
                    " (", PlaceText(entry.location(), error.entry_file), ")\n");
  }
  const int hidden = std::max(error.report.calls_size() - kMaxListedLines, 0);
  if (hidden > 0) absl::StrAppend(&text, "  ", hidden, " earlier calls, which --json lists\n");
  for (int i = hidden; i < error.report.calls_size(); ++i) text += CallText(error.report.calls(i));
  return text;
}

}  // namespace

void Print(std::string_view text, FILE* stream) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (written || stream != stdout) return;
  std::perror("Error: cannot write the output");
  std::_Exit(1);
}

void PrintLine(std::string text, FILE* stream) {
  text += '\n';
  Print(text, stream);
}

JsonObjectWriter Event(std::string_view kind) {
  return JsonObjectWriter().String("event", kind);
}

void PrintEvent(const JsonObjectWriter& event) {
  // JSON allows these in a string, but Node's readline and Python's splitlines end a line at them.
  PrintLine(absl::StrReplaceAll(
      event.Finish(), {{"\u0085", "\\u0085"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}}));
}

void PrintValue(std::string_view json) {
  std::optional<std::string> text = UnquoteJson(json);
  PrintLine(text ? *std::move(text) : ValueOrThrow(FormatJson(json, 2)));
}

void PrintLog(const v1::Log& log, bool as_json) {
  if (!as_json) return PrintLine(log.text(), log.level() >= v1::LOG_LEVEL_WARN ? stderr : stdout);
  JsonObjectWriter event = Event("log").String("text", log.text());
  if (log.level() != v1::LOG_LEVEL_UNSPECIFIED) {
    event.String("level", LastWord(v1::LogLevel_Name(log.level())));
  }
  PrintEvent(event);
}

void PrintError(const CommandError& error, bool as_json) {
  as_json ? PrintErrorEvent(error.report) : Print(ErrorText(error), stderr);
}

JsonObjectWriter& AddFailure(JsonObjectWriter& object, const v1::Failure& failure) {
  object.String("code", failure.code()).String("message", failure.message());
  AddPlace(object, failure.location());
  if (!failure.source_line().empty()) object.String("sourceLine", failure.source_line());
  if (failure.retryable()) object.Json("retryable", "true");
  return object;
}

}  // namespace sandglass::cli
