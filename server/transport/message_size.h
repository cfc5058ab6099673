#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/zero_copy_stream.h>

#include <cstddef>

namespace sandglass::server {

inline constexpr size_t kMaxMessageParts = 1'000'000;

// An empty sub-message takes two bytes to send and up to a hundred to hold, so a limit on bytes
// does not bound the cost of parsing. This counts a serialized message's sub-messages, list
// elements and unknown fields, without allocating. It is false if the message is malformed.
bool HasFewEnoughParts(google::protobuf::io::ZeroCopyInputStream& bytes,
                       const google::protobuf::Descriptor& type);

}  // namespace sandglass::server
