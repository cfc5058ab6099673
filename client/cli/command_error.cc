#include "client/cli/command_error.h"

namespace sandglass::cli {

CommandError::CommandError(const v1::Failure& failure, std::string file)
    : entry_file(std::move(file)) {
  *report.mutable_failure() = failure;
}

CommandError::CommandError(const Failure& failure, std::string file)
    : CommandError(client::MakeFailure(failure.code, failure.message), std::move(file)) {
  report.mutable_failure()->set_source_line(failure.source_line);
  v1::SourceLocation& location = *report.mutable_failure()->mutable_location();
  location.set_file(failure.location.file);
  location.set_line(failure.location.line);
  location.set_column(failure.location.column);
}

}  // namespace sandglass::cli
