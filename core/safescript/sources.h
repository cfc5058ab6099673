// All that a Safescript program is made from. The compiler reads no file and no URL.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sandglass::safescript {

// An op that the caller implements. It runs as a host call with one argument, the record of its
// fields, and signatures show it as the source and sink `tool:NAME`.
struct CustomOp {
  std::string name;  // One or more names joined by dots: `lookUp`, `Crm.find`.
  // What a call may pass. Each is optional, and passing any other is a `check` error.
  std::vector<std::string> fields;
  // Fields that every call must pass, as literals. They need not be repeated in `fields`.
  std::vector<std::string> static_fields;
  uint64_t memory_bytes = 0;
  uint64_t runtime_ms = 0;
  uint64_t disk_bytes = 0;
};

// A module's name to its text. The name is what ResolveImport gives: a path from the entry's folder
// ("lib/math.ss", "../scripts/send.ss") or a URL. "./lib/math.ss" is accepted for "lib/math.ss".
using ModuleTexts = std::map<std::string, std::string, std::less<>>;

struct Sources {
  std::string entry;    // The text of the entry source.
  ModuleTexts modules;  // Those that no import reaches are ignored.
  std::vector<CustomOp> ops;
};

}  // namespace sandglass::safescript
