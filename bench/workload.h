// A program with its input, its tools' replies and its right result.

#pragma once

#include <map>
#include <string>

namespace sandglass {

struct Workload {
  std::string source;
  std::string args_json;
  std::map<std::string, std::string, std::less<>> replies;  // By function.
  std::string result_json;
};

// A typical request, from bench/request/ under the working directory.
Workload ReadRequest();

}  // namespace sandglass
