// Failures that arise in the client take the same form as those that a server sends.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/failure.h"
#include "sandglass/v1/program.pb.h"

namespace sandglass::client {

v1::Failure MakeFailure(ErrorCode code, std::string message);
bool HasCode(const v1::Failure& failure, ErrorCode code);

bool IsUtf8(std::string_view text);
// A failure that names the first field of `message` whose text is not UTF-8. Sent as it is, such a
// message would end the stream, and with it other callers' runs.
std::optional<v1::Failure> CheckText(const google::protobuf::Message& message);

}  // namespace sandglass::client
