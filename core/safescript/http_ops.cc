#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>

#include "core/safescript/host_name.h"
#include "core/safescript/op_functions.h"
#include "core/safescript/values.h"
#include "core/vm/function.h"
#include "core/vm/number_text.h"
#include "core/vm/promise.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::ops {
namespace {

enum RequestField { kHost, kPath, kMethod, kHeaders, kBody, kSubdomain, kTimeout };

constexpr std::string_view kMethods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};
// With these, a server could be made to take the request for another host's.
constexpr std::string_view kRefusedHeaders[] = {"host", "transfer-encoding"};
constexpr size_t kMaxNameLength = 256;

constexpr std::string_view kBoundaryPrefix = "----SafescriptMultipartBoundary";
constexpr int kBoundaryDigits = 16;

bool IsControl(char16_t unit) {
  return unit < 0x20 || (unit >= 0x7F && unit <= 0x9F);
}

template <typename Test>
bool AnyUnit(Vm& vm, String* text, Test test) {
  vm.ChargeElements(text->length());
  return text->View(vm).Visit(
      [&](auto units) { return std::any_of(units.begin(), units.end(), test); });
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
         "with dots between them");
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
    Fail(vm, "A header's name must be letters, digits and hyphens");
  }
  for (const std::string_view refused : kRefusedHeaders) {
    if (lower == refused) Fail(vm, "A request cannot set the header `" + lower + "`");
  }
}

// Calls `visit(key, text)` for each field of the record that is neither null nor missing.
template <typename Visit>
void ForEachText(Vm& vm, Object* record, std::string_view what, Visit visit) {
  ValueList keys(vm);
  record->OwnKeys(vm, keys);
  for (const Value raw : keys) {
    vm.Charge(8);
    const PropertyKey key = PropertyKey::FromRaw(raw);
    const Value value = Bare(record->Get(vm, key));
    if (value.IsNullish()) continue;
    String* text = TextOf(vm, value);
    if (text == nullptr) FailKind(vm, what, "a string", value);
    visit(key, text);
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

class MultipartWriter {
 public:
  explicit MultipartWriter(Vm& vm) : vm_(vm), body_(vm), boundary_(kBoundaryPrefix) {
    // Math.random follows the run's seed, so a replay sends the same body.
    const Value random = GetProperty(vm, FieldOf(vm, vm.realm().globals, "Math"), vm.Key("random"));
    for (int i = 0; i < kBoundaryDigits; ++i) {
      const double fraction = Call(vm, random, Value()).AsNumber();
      boundary_ += kRadixDigits[static_cast<size_t>(fraction * kRadixDigits.size())];
    }
  }

  void AddField(String* name, String* value) {
    Open(name);
    Put("\"\r\n\r\n", value, "\r\n");
  }

  void AddFile(Value file) {
    if (AsRecord(file) == nullptr) FailKind(vm_, "Each of the `files`", "a record", file);
    Open(Field(file, "name"));
    Put("\"; filename=\"", Field(file, "filename"), "\"\r\n");
    Put("Content-Type: ", Field(file, "contentType"), "\r\n\r\n");
    Put("", Field(file, "content"), "\r\n");
  }

  void Finish(OpOutputs out) {
    body_.AppendLatin1("--" + boundary_ + "--\r\n");
    out[0] = body_.Finish();
    out[1] = String::FromLatin1(vm_, boundary_);
  }

 private:
  String* Field(Value file, std::string_view name) {
    vm_.Charge(8);
    const Value value = FieldOf(vm_, file.AsObject(), name);
    String* text = TextOf(vm_, value);
    if (text == nullptr) FailKind(vm_, "A file's `" + std::string(name) + "`", "a string", value);
    return text;
  }

  void Open(String* name) {
    body_.AppendLatin1("--");
    body_.AppendLatin1(boundary_);
    Put("\r\nContent-Disposition: form-data; name=\"", name, "");
  }

  void Put(std::string_view before, String* text, std::string_view after) {
    body_.AppendLatin1(before);
    body_.Append(text);
    body_.AppendLatin1(after);
  }

  Vm& vm_;
  StringBuilder body_;
  std::string boundary_;
};

}  // namespace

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
      Fail(vm, "The `timeout` of httpRequest must be a positive number of milliseconds");
    }
    add("timeout", Value::Number(timeout));
  }
  const Value argument = request;
  out[0] = vm.host().StartCall("httpRequest", std::span(&argument, 1));
}

void BuildMultipartBody(Vm& vm, OpInputs in, OpOutputs out) {
  MultipartWriter writer(vm);
  if (Object* fields = AsRecord(in[0])) {
    ForEachText(vm, fields, "Each of the `fields`", [&](PropertyKey name, String* value) {
      writer.AddField(name.ToValue(vm).AsString(), value);
    });
  }
  if (const Array* files = AsArray(in[1])) {
    for (const Value file : files->elements()) writer.AddFile(file);
  }
  writer.Finish(out);
}

}  // namespace sandglass::safescript::ops
