#pragma once

#include <map>
#include <string>

#include "sandglass/v1/execution.pb.h"

namespace sandglass::cli {

inline constexpr char kHttpRequest[] = "httpRequest";

bool Declares(const v1::Start& start, const std::string& host_function);

// The file of --replies: an object from a function's name, or a request's host and path, to the
// value that it always returns.
class CannedReplies {
 public:
  // An empty path gives no replies. Throws CommandError.
  explicit CannedReplies(const std::string& path);

  // Declares each name that is not declared yet, as returning a promise.
  void Bind(v1::Start& start) const;
  // The reply's JSON, or null.
  const std::string* Find(const v1::Call& call) const;

 private:
  std::map<std::string, std::string> replies_;
};

}  // namespace sandglass::cli
