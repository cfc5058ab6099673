#pragma once

#include <string>
#include <utility>

#include "client/cpp/failures.h"
#include "core/base/result.h"
#include "sandglass/v1/execution.pb.h"

namespace sandglass::cli {

// Thrown to end a command. main() reports it, and exits with 1.
struct CommandError {
  explicit CommandError(const v1::Failure& failure, std::string entry_file = "");
  explicit CommandError(const Failure& failure, std::string entry_file = "");
  CommandError(ErrorCode code, std::string message)
      : CommandError(client::MakeFailure(code, std::move(message))) {}

  v1::Failed report;
  std::string entry_file;  // The file that the failure's places are relative to, if there is one.
};

template <typename T>
T ValueOrThrow(Result<T> result, const std::string& entry_file = "") {
  if (!result.ok()) throw CommandError(result.failure(), entry_file);
  return *std::move(result);
}

}  // namespace sandglass::cli
