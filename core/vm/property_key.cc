#include "core/vm/property_key.h"

#include "core/vm/conversions.h"
#include "core/vm/vm.h"

namespace sandglass {

Symbol* Symbol::New(Vm& vm, String* description, uint8_t symbol_flags) {
  if (description != nullptr) description->View(vm);
  auto* symbol = vm.heap().Allocate<Symbol>(CellKind::kSymbol);
  symbol->flags = symbol_flags;
  symbol->description = description;
  return symbol;
}

Value PropertyKey::ToValue(Vm& vm) const {
  return IsIndex() ? NumberToString(vm, AsIndex()) : value_;
}

std::optional<uint32_t> ParseArrayIndex(StringView text) {
  constexpr size_t kMaxDigits = 10;
  if (text.empty() || text.length() > kMaxDigits) return std::nullopt;
  if (text[0] == '0' && text.length() > 1) return std::nullopt;
  uint64_t index = 0;
  for (size_t i = 0; i < text.length(); ++i) {
    if (text[i] < '0' || text[i] > '9') return std::nullopt;
    index = 10 * index + (text[i] - '0');
  }
  if (index > PropertyKey::kMaxIndex) return std::nullopt;
  return index;
}

}  // namespace sandglass
