// Pieces of requests and frames that several tests use.

#pragma once

#include <string>

#include "tests/server/daemon/harness.h"

namespace sandglass::server {

inline constexpr char kTools[] = R"( host_functions { name: "Tools.get" returns_promise: true }
                              host_functions { name: "Tools.block" } )";
inline constexpr char kFetch[] = R"(main = (path: string) => {
  response = httpRequest({ host: "api.example.com", method: "GET", path: path })
  return response.body
})";

inline std::string Start(const std::string& source, const std::string& other_fields = "") {
  return "start {" + Script(source) + kTools + other_fields + "}";
}

inline std::string FailedWith(const std::string& code) {
  return "failed { failure { code: '" + code + "' } }";
}

}  // namespace sandglass::server
