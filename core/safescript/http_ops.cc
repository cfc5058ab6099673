#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/base/host_name.h"
#include "core/builtins/text_units.h"
#include "core/safescript/op_rows.h"
#include "core/safescript/values.h"
#include "core/vm/promise.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::ops {
namespace {

enum RequestField { kHost, kMethod, kPath, kHeaders, kBody, kSubdomain, kTimeout };

constexpr std::string_view kMethods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};
// With these, a server could be made to take the request for another host's.
constexpr std::string_view kRefusedHeaders[] = {"host", "transfer-encoding"};
constexpr size_t kMaxNameLength = 256;

bool IsControl(char16_t unit) {
  return unit < 0x20 || (unit >= 0x7F && unit <= 0x9F);
}

template <typename Test>
bool AnyUnit(Vm& vm, String* text, Test test) {
  return FindUnitIf(vm, text->View(vm), 0, test) != text->length();
}

// Empty if it is too long to be the name of anything.
std::string ShortText(Vm& vm, Value string) {
  return string.AsString()->length() <= kMaxNameLength ? string.AsString()->ToUtf8(vm) : "";
}

Value FullHost(Vm& vm, Value host, Value subdomain) {
  if (subdomain.IsUndefined() || subdomain.AsString()->length() == 0) return host;
  const std::string name = ShortText(vm, subdomain) + "." + ShortText(vm, host);
  if (!IsDnsLabels(name)) {
    Fail(vm,
         "The `subdomain` of httpRequest must be DNS labels: letters, digits and hyphens, "
         "with dots between them, in a name of at most " +
             std::to_string(kMaxHostNameLength) + " characters");
  }
  return String::FromLatin1(vm, name);
}

Value CheckedMethod(Vm& vm, Value method) {
  const std::string upper = absl::AsciiStrToUpper(ShortText(vm, method));
  if (std::find(std::begin(kMethods), std::end(kMethods), upper) == std::end(kMethods)) {
    Fail(vm, "The `method` of httpRequest must be GET, POST, PUT, PATCH or DELETE");
  }
  return String::FromLatin1(vm, upper);
}

Value CheckedPath(Vm& vm, Value path) {
  if (path.IsUndefined()) return vm.empty_string();
  const StringView units = path.AsString()->View(vm);
  if (!units.empty() && units[0] != '/' && units[0] != '?') {
    Fail(vm, "The `path` of httpRequest must be empty, or start with `/` or `?`");
  }
  if (AnyUnit(vm, path.AsString(), IsControl)) {
    Fail(vm, "The `path` of httpRequest has a control character: use urlEncode on its parts");
  }
  return path;
}

void CheckHeaderName(Vm& vm, Value name) {
  const std::string lower = absl::AsciiStrToLower(ShortText(vm, name));
  const auto is_token = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  };
  if (lower.empty() || !std::all_of(lower.begin(), lower.end(), is_token)) {
    Fail(vm, "A header's name must be 1 to " + std::to_string(kMaxNameLength) +
                 " letters, digits and hyphens");
  }
  for (const std::string_view refused : kRefusedHeaders) {
    if (lower == refused) Fail(vm, "A request cannot set the header `" + lower + "`");
  }
}

Value CheckedHeaders(Vm& vm, Object* headers) {
  Object* checked = Object::New(vm);
  ForEachText(vm, headers, "A header's value", [&](PropertyKey name, String* value) {
    CheckHeaderName(vm, name.ToValue(vm));
    if (AnyUnit(vm, value,
                [](char16_t unit) { return (unit < 0x20 && unit != '\t') || unit == 0x7F; })) {
      Fail(vm, "A header's value has a line break or another control character");
    }
    checked->Add(vm, name, value);
  });
  return checked;
}

// Only starts the call: its first output is the promise of the reply.
void HttpRequest(Vm& vm, OpInputs in, OpOutputs out) {
  Object* request = Object::New(vm);
  const auto add = [&](std::string_view name, Value value) {
    request->Add(vm, vm.Key(name), value);
  };
  add("host", FullHost(vm, in[kHost], in[kSubdomain]));
  add("method", CheckedMethod(vm, in[kMethod]));
  add("path", CheckedPath(vm, in[kPath]));
  if (!in[kHeaders].IsUndefined()) add("headers", CheckedHeaders(vm, in[kHeaders].AsObject()));
  if (!in[kBody].IsUndefined()) add("body", in[kBody]);
  if (!in[kTimeout].IsUndefined()) {
    const double timeout = std::ceil(in[kTimeout].AsNumber());
    if (!(timeout > 0 && timeout <= INT32_MAX)) {
      Fail(vm, "The `timeout` of httpRequest must be a positive number of milliseconds, at most " +
                   std::to_string(INT32_MAX));
    }
    add("timeout", Value::Number(timeout));
  }
  const Value argument = request;
  out[0] = vm.host().StartCall("httpRequest", std::span(&argument, 1));
}

// clang-format off
constexpr Op kOps[] = {
    {"httpRequest", Op::kPlain,
     {{"host", Accepts::kString, Guess::kString, OpField::kStatic},
      Optional(StringField("method"), "GET"), Optional(StringField("path")),
      Optional({"headers", Accepts::kRecord, Guess::kRecord}), Optional(TextField("body")),
      Optional(TextField("subdomain")), Optional({"timeout", Accepts::kNumber, Guess::kNumber})},
     {Gives("status", Guess::kNumber), Gives("body")},
     1000000, 10000, Scaling::kSizeOfReply, {0, 0}, &HttpRequest, Effect::kRequest},
};
// clang-format on

}  // namespace

std::span<const Op> HttpOps() {
  return kOps;
}

}  // namespace sandglass::safescript::ops
