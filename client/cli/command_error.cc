#include "client/cli/command_error.h"

#include "server/service/to_wire.h"

namespace sandglass::cli {

CommandError::CommandError(const v1::Failure& failure, std::string file)
    : entry_file(std::move(file)) {
  *report.mutable_failure() = failure;
}

CommandError::CommandError(const Failure& failure, std::string file) : entry_file(std::move(file)) {
  server::Write(failure, report.mutable_failure());
}

}  // namespace sandglass::cli
