#include "core/builtins/log_redactor.h"

#include "core/vm/host.h"
#include "core/vm/vm.h"

namespace sandglass {

String* RedactForLog(Vm& vm, String* text) {
  auto* redactor = dynamic_cast<LogRedactor*>(&vm.host());
  return redactor != nullptr ? redactor->RedactForLog(text) : text;
}

}  // namespace sandglass
