#include <algorithm>

#include "core/builtins/json_parser.h"
#include "core/builtins/json_writer.h"
#include "core/builtins/regexp_matcher.h"
#include "core/builtins/string_case.h"
#include "core/builtins/string_replace.h"
#include "core/builtins/string_search.h"
#include "core/builtins/uri.h"
#include "core/safescript/binary_text.h"
#include "core/safescript/op_rows.h"
#include "core/safescript/values.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::ops {
namespace {

// A longer part is linked into the result rather than copied, so that building a text in a `reduce`
// takes linear time.
constexpr uint32_t kMaxCopiedPart = 256;

void JsonParse(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] =
      ThrowIfRaised(vm, ParseJsonOrRaise(vm, in[0].AsString()->View(vm), LargeIntegers::kBigInt));
}

void JsonStringify(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = StringifyAsHostJson(vm, in[0]);
}

void StringConcat(Vm& vm, OpInputs in, OpOutputs out) {
  String* joined = vm.empty_string();
  StringBuilder tail(vm);
  for (const Value part : AsArray(in[0])->elements()) {
    vm.Charge(1);
    if (Bare(part).IsNullish()) continue;
    String* text = TextOf(vm, part);
    if (text == nullptr) Fail(vm, "stringConcat cannot print a record: use jsonStringify");
    if (text->length() <= kMaxCopiedPart) {
      tail.Append(text);
      continue;
    }
    joined = Join(vm, Join(vm, joined, String::New(vm, tail.view())), text);
    tail.Truncate(0);
  }
  out[0] = Join(vm, joined, tail.Finish());
}

void StringIncludes(Vm& vm, OpInputs in, OpOutputs out) {
  if (const Array* array = AsArray(in[0])) {
    const std::span<const Value> elements = array->elements();
    out[0] = Value::Bool(std::any_of(elements.begin(), elements.end(), [&](Value element) {
      vm.Charge(1);
      return AreEqual(vm, element, in[1]);
    }));
    return;
  }
  if (!in[0].IsString()) FailKind(vm, "The `haystack` of stringIncludes", "a string", in[0]);
  String* needle = TextOf(vm, in[1]);
  if (needle == nullptr) FailKind(vm, "The `needle` of stringIncludes", "a string", in[1]);
  out[0] =
      Value::Bool(FindString(vm, in[0].AsString()->View(vm), needle->View(vm)) != kNotInString);
}

void StringReplace(Vm& vm, OpInputs in, OpOutputs out) {
  const StringView haystack = in[0].AsString()->View(vm);
  const StringView needle = in[1].AsString()->View(vm);
  if (needle.empty()) Fail(vm, "The `needle` of stringReplace must not be empty");
  int32_t count = 0;
  for (size_t at = FindString(vm, haystack, needle); at != kNotInString;
       at = FindString(vm, haystack, needle, at + needle.length())) {
    vm.Charge(1);
    ++count;
  }
  const bool all = in[3].IsUndefined() || IsTrue(in[3]);
  out[0] = ReplaceString(vm, in[0].AsString(), in[1].AsString(), in[2],
                         all ? Occurrences::kAll : Occurrences::kFirst);
  out[1] = Value::Int(count);
}

void StringRegex(Vm& vm, OpInputs in, OpOutputs out) {
  RegExpMatcher matcher(vm, RegExpProgram::For(vm, in[1].AsString(), 0), in[0].AsString());
  const bool matched = matcher.Find(0);
  Array* groups = Array::New(vm, matched ? matcher.group_count() - 1 : 0);
  for (uint32_t group = 1; matched && group < matcher.group_count(); ++group) {
    vm.Charge(1);
    groups->Push(vm, matcher.Capture(group));
  }
  out[0] = Value::Bool(matched);
  out[1] = groups;
}

void StringSplit(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = SplitString(vm, in[0].AsString(), in[1].AsString());
}

void StringLower(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = ToLowerCase(vm, in[0].AsString());
}

void UrlEncode(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = EncodeUriComponent(vm, in[0].AsString());
}

void Base64UrlEncode(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = ToBase64Url(vm, BytesOfText(vm, in[0]));
}

void Base64UrlDecode(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = TextOfBytes(vm, FromBase64Url(vm, in[0], "The input of base64urlDecode"));
}

// clang-format off
constexpr Op kOps[] = {
    {"jsonParse", Op::kTakesBare,
     {TextField("text")},
     {Gives("value", Guess::kShared)},
     4096, 1, Scaling::kLinear, {6, 16, Growth::kFirstText}, &JsonParse},
    {"jsonStringify", Op::kTakesBare,
     {Optional({"value", Accepts::kAnything, Guess::kShared})},
     {Gives("text")},
     4096, 1, Scaling::kLinear, {2, 16}, &JsonStringify},
    {"stringConcat", Op::kTakesBare,
     {{"parts", Accepts::kArray, Guess::kStrings}},
     {Gives("result")},
     1024, 1, Scaling::kLinear, {1, 16}, &StringConcat},
    {"stringIncludes", Op::kPlain,
     {{"haystack", Accepts::kValue, Guess::kString}, {"needle", Accepts::kValue, Guess::kString}},
     {Gives("result", Guess::kBoolean)},
     1024, 1, Scaling::kSearch, {0, 16}, &StringIncludes},
    {"stringReplace", Op::kStandsForFirst,
     {StringField("haystack"), TextField("needle"), TextField("replacement"),
      Optional({"all", Accepts::kValue, Guess::kBoolean})},
     {Gives("result"), Gives("count", Guess::kNumber)},
     4096, 1, Scaling::kConstant, {6, 48, Growth::kNoArrays, 3}, &StringReplace},
    {"stringRegex", Op::kPlain,
     {Unguessed(TextField("text")), Unguessed(StringField("pattern"))},
     {Gives("match", Guess::kBoolean), Gives("groups", Guess::kStrings)},
     4096, 1, Scaling::kLinear, {6, 48, Growth::kSecondText, 2}, &StringRegex},
    {"stringSplit", Op::kPlain,
     {Unguessed(StringField("text")), TextField("delimiter")},
     {Gives("parts", Guess::kStrings)},
     4096, 1, Scaling::kScan, {9, 16, Growth::kFirstText}, &StringSplit},
    {"stringLower", Op::kTakesBare,
     {StringField("text")},
     {Gives("result")},
     1024, 1, Scaling::kLinear, {2, 16}, &StringLower},
    {"urlEncode", Op::kTakesBare,
     {TextField("text")},
     {Gives("encoded")},
     1024, 1, Scaling::kLinear, {9, 16}, &UrlEncode},
    {"base64urlEncode", Op::kTakesBare,
     {TextField("text", "data")},
     {Gives("encoded")},
     2048, 1, Scaling::kLinear, {4, 16}, &Base64UrlEncode},
    {"base64urlDecode", Op::kTakesBare,
     {StringField("encoded", "data")},
     {Gives("text")},
     2048, 1, Scaling::kLinear, {5, 16}, &Base64UrlDecode},
};
// clang-format on

}  // namespace

std::span<const Op> TextOps() {
  return kOps;
}

}  // namespace sandglass::safescript::ops
