#include "core/safescript/type_json.h"

#include "core/base/json_text.h"

namespace sandglass::safescript {

void AppendTypeJson(const Type& type, const TextTable& texts, std::string& out) {
  constexpr std::string_view kOpenings[] = {"\"string\"", "\"number\"", "\"boolean\"",
                                            "[",          "{",          "\"unknown\""};
  out += kOpenings[static_cast<size_t>(type.kind)];
  if (type.kind == Type::Kind::kArray) {
    AppendTypeJson(*type.element, texts, out);
    out += ']';
  }
  for (const Type::Field& field : type.fields) {
    if (&field != type.fields.data()) out += ',';
    out.append(QuoteJson(texts[field.name])).append(":");
    AppendTypeJson(*field.type, texts, out);
  }
  if (type.kind == Type::Kind::kRecord) out += '}';
}

}  // namespace sandglass::safescript
