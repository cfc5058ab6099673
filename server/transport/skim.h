#pragma once

#include <google/protobuf/io/zero_copy_stream.h>

#include "sandglass/v1/executor.pb.h"

namespace sandglass::server {

// Parses a request whose starts will all be refused, and so may leave any start empty. Reading one
// costs several times as much as refusing it. Returns false if what it did read is malformed.
bool Skim(google::protobuf::io::ZeroCopyInputStream& bytes, v1::ExecuteRequest& request);

}  // namespace sandglass::server
