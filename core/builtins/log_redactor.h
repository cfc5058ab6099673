#pragma once

#include "core/vm/string.h"

namespace sandglass {

// A Host that hides secrets in its log derives from this too. Once a text has been escaped or cut,
// a search of the whole line could no longer find them.
class LogRedactor {
 public:
  // `text` with each secret replaced. Pays fuel, and runs no script.
  virtual String* RedactForLog(String* text) = 0;

 protected:
  ~LogRedactor() = default;
};

// What the Vm's host makes of `text`, or `text` itself if the host is no LogRedactor.
String* RedactForLog(Vm& vm, String* text);

}  // namespace sandglass
