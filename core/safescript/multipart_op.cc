#include <string>

#include "core/safescript/op_rows.h"
#include "core/safescript/values.h"
#include "core/vm/function.h"
#include "core/vm/number_text.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::ops {
namespace {

constexpr std::string_view kBoundaryPrefix = "----SafescriptMultipartBoundary";
constexpr int kBoundaryDigits = 16;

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
    if (AsRecord(Bare(file)) != nullptr) file = Bare(file);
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

// clang-format off
constexpr Op kOps[] = {
    {"buildMultipartBody", Op::kPlain,
     {Optional({"fields", Accepts::kRecord, Guess::kShared}),
      Optional({"files", Accepts::kArray, Guess::kShared})},
     {Gives("body", Guess::kShared), Gives("boundary", Guess::kShared)},
     65536, 5, Scaling::kSizeOfInputs, {32, 160}, &BuildMultipartBody},
};
// clang-format on

}  // namespace

std::span<const Op> MultipartOps() {
  return kOps;
}

}  // namespace sandglass::safescript::ops
