#include "core/safescript/op_table.h"

#include "core/safescript/op_functions.h"

namespace sandglass::safescript {
namespace {

constexpr OpField Text(std::string_view name, std::string_view alias = {}) {
  return {name, Accepts::kText, Guess::kString, OpField::kRequired, alias};
}

constexpr OpField String(std::string_view name, std::string_view alias = {}) {
  return {name, Accepts::kString, Guess::kString, OpField::kRequired, alias};
}

constexpr OpField Optional(OpField field, std::string_view default_text = {}) {
  field.use = OpField::kOptional;
  field.default_text = default_text;
  return field;
}

constexpr OpField Unguessed(OpField field) {
  field.guess = Guess::kNothing;
  return field;
}

constexpr OpResult Gives(std::string_view name, Guess guess = Guess::kString) {
  return {name, guess};
}

// A row is: name, traits; fields; results; memory in bytes, time in ms, scaling, growth; function,
// effect. Hashes depend on the order of the fields (see replacement_links.h).
// clang-format off
constexpr Op kOps[] = {
    {"jsonParse", Op::kTakesBare,
     {Text("text")},
     {Gives("value", Guess::kShared)},
     4096, 1, Scaling::kLinear, {6, 16, Growth::kFirstText}, ops::JsonParse},
    {"jsonStringify", Op::kTakesBare,
     {Optional({"value", Accepts::kAnything, Guess::kShared})},
     {Gives("text")},
     4096, 1, Scaling::kLinear, {2, 16}, ops::JsonStringify},
    {"stringConcat", Op::kTakesBare,
     {{"parts", Accepts::kArray, Guess::kStrings}},
     {Gives("result")},
     1024, 1, Scaling::kLinear, {1, 16}, ops::StringConcat},
    {"stringIncludes", Op::kPlain,
     {{"haystack", Accepts::kValue, Guess::kString}, {"needle", Accepts::kValue, Guess::kString}},
     {Gives("result", Guess::kBoolean)},
     1024, 1, Scaling::kSearch, {0, 16}, ops::StringIncludes},
    {"stringReplace", Op::kStandsForFirst,
     {String("haystack"), Text("needle"), Text("replacement"),
      Optional({"all", Accepts::kValue, Guess::kBoolean})},
     {Gives("result"), Gives("count", Guess::kNumber)},
     4096, 1, Scaling::kConstant, {6, 48, Growth::kNoArrays, 3}, ops::StringReplace},
    {"stringRegex", Op::kPlain,
     {Unguessed(Text("text")), Unguessed(String("pattern"))},
     {Gives("match", Guess::kBoolean), Gives("groups", Guess::kStrings)},
     4096, 1, Scaling::kLinear, {6, 48, Growth::kSecondText, 2}, ops::StringRegex},
    {"stringSplit", Op::kPlain,
     {Unguessed(String("text")), Text("delimiter")},
     {Gives("parts", Guess::kStrings)},
     4096, 1, Scaling::kScan, {9, 16, Growth::kFirstText}, ops::StringSplit},
    {"stringLower", Op::kTakesBare,
     {String("text")},
     {Gives("result")},
     1024, 1, Scaling::kLinear, {2, 16}, ops::StringLower},
    {"urlEncode", Op::kTakesBare,
     {Text("text")},
     {Gives("encoded")},
     1024, 1, Scaling::kLinear, {9, 16}, ops::UrlEncode},
    {"base64urlEncode", Op::kTakesBare,
     {Text("text", "data")},
     {Gives("encoded")},
     2048, 1, Scaling::kLinear, {4, 16}, ops::Base64UrlEncode},
    {"base64urlDecode", Op::kTakesBare,
     {String("encoded", "data")},
     {Gives("text")},
     2048, 1, Scaling::kLinear, {5, 16}, ops::Base64UrlDecode},
    {"pick", Op::kPlain,
     {{"obj", Accepts::kRecord, Guess::kShared, OpField::kRequired, "object"},
      {"keys", Accepts::kArray, Guess::kStrings}},
     {Gives("obj", Guess::kShared)},
     1024, 1, Scaling::kConstant, {1, 16, Growth::kInputs}, ops::Pick},
    {"merge", Op::kPlain,
     {Optional({"a", Accepts::kRecord, Guess::kRecord}),
      Optional({"b", Accepts::kRecord, Guess::kRecord}),
      Optional({"objects", Accepts::kArray, Guess::kNothing})},
     {Gives("result", Guess::kShared)},
     2048, 1, Scaling::kConstant, {1, 16, Growth::kInputs}, ops::Merge},
    {"arrayAppend", Op::kPlain,
     {{"array", Accepts::kArray, Guess::kSharedArray},
      Optional({"element", Accepts::kAnything, Guess::kShared})},
     {Gives("array", Guess::kSharedArray)},
     1024, 1, Scaling::kConstant, {1, 16, Growth::kAppended}, ops::ArrayAppend},
    {"sha256", Op::kTakesBare,
     {Text("data")},
     {Gives("hash")},
     1024, 5, Scaling::kLinear, {0, 64}, ops::Sha256},
    {"assert", Op::kTakesBare,
     {{"condition", Accepts::kTruth, Guess::kBoolean},
      Optional({"message", Accepts::kValue, Guess::kString})},
     {Gives("ok", Guess::kBoolean)},
     256, 1, Scaling::kConstant, {0, 16}, ops::Assert, Effect::kAssertion},
    {"doc", Op::kPlain,
     {},
     {},
     0, 0, Scaling::kConstant, {0, 2}, ops::Doc},
    {"buildMultipartBody", Op::kPlain,
     {Optional({"fields", Accepts::kRecord, Guess::kShared}),
      Optional({"files", Accepts::kArray, Guess::kShared})},
     {Gives("body", Guess::kShared), Gives("boundary", Guess::kShared)},
     65536, 5, Scaling::kSizeOfInputs, {32, 160}, ops::BuildMultipartBody},
    {"timestamp", Op::kPlain,
     {},
     {Gives("timestamp", Guess::kNumber)},
     64, 1, Scaling::kConstant, {0, 40}, ops::Timestamp, Effect::kClock},
    {"randomBytes", Op::kTakesBare,
     {{"length", Accepts::kNumber, Guess::kNumber}},
     {Gives("bytes")},
     4096, 1, Scaling::kSizeAsked, {0, 87400}, ops::RandomBytes, Effect::kRandomness},
    {"generateEd25519KeyPair", Op::kPlain,
     {},
     {Gives("publicKey"), Gives("privateKey")},
     4096, 50, Scaling::kConstant, {0, 160}, ops::GenerateEd25519KeyPair, Effect::kRandomness},
    {"generateX25519KeyPair", Op::kPlain,
     {},
     {Gives("publicKey"), Gives("privateKey")},
     4096, 50, Scaling::kConstant, {0, 160}, ops::GenerateX25519KeyPair, Effect::kRandomness},
    {"ed25519PublicFromPrivate", Op::kTakesBare,
     {String("privateKey")},
     {Gives("publicKey")},
     4096, 10, Scaling::kConstant, {0, 64}, ops::Ed25519PublicFromPrivate},
    {"x25519PublicFromPrivate", Op::kTakesBare,
     {String("privateKey")},
     {Gives("publicKey")},
     4096, 10, Scaling::kConstant, {0, 64}, ops::X25519PublicFromPrivate},
    {"ed25519Sign", Op::kPlain,
     {Text("data"), String("privateKey")},
     {Gives("signature")},
     2048, 10, Scaling::kScan, {0, 112}, ops::Ed25519Sign},
    {"aesGenerateKey", Op::kPlain,
     {},
     {Gives("key")},
     1024, 10, Scaling::kConstant, {0, 64}, ops::AesGenerateKey, Effect::kRandomness},
    {"aesEncrypt", Op::kPlain,
     {Text("plaintext"), String("key")},
     {Gives("ciphertext"), Gives("iv")},
     65536, 10, Scaling::kScan, {4, 80}, ops::AesEncrypt, Effect::kNonce},
    {"aesDecrypt", Op::kPlain,
     {{"ciphertext", Accepts::kValue, Guess::kString}, Optional(String("iv")), String("key")},
     {Gives("plaintext")},
     65536, 10, Scaling::kScan, {5, 16}, ops::AesDecrypt},
    {"x25519DeriveKey", Op::kPlain,
     {String("myPrivateKey", "privateKey"), String("theirPublicKey", "publicKey"),
      Optional(String("salt")), Optional(Text("info"))},
     {Gives("derivedKey")},
     4096, 30, Scaling::kConstant, {0, 64}, ops::X25519DeriveKey},
    {"exportIdentity", Op::kPlain,
     {Optional(Unguessed(String("signingPrivateKey"))),
      Optional(Unguessed(String("encryptionPrivateKey"))),
      Optional({"keys", Accepts::kRecord, Guess::kNothing})},
     {Gives("exportedIdentity", Guess::kNothing)},
     2048, 1, Scaling::kConstant, {4, 256}, ops::ExportIdentity},
    {"importIdentity", Op::kPlain,
     {Unguessed(String("exportedIdentity", "exported"))},
     {Gives("signingPublicKey", Guess::kNothing), Gives("signingPrivateKey", Guess::kNothing),
      Gives("encryptionPublicKey", Guess::kNothing), Gives("encryptionPrivateKey", Guess::kNothing)},
     8192, 50, Scaling::kConstant, {5, 256}, ops::ImportIdentity},
    {"httpRequest", Op::kPlain,
     {{"host", Accepts::kString, Guess::kString, OpField::kStatic}, Optional(String("method"), "GET"),
      Optional(String("path")), Optional({"headers", Accepts::kRecord, Guess::kRecord}),
      Optional(Text("body")), Optional(Text("subdomain")),
      Optional({"timeout", Accepts::kNumber, Guess::kNumber})},
     {Gives("status", Guess::kNumber), Gives("body")},
     1000000, 10000, Scaling::kSizeOfReply, {0, 0}, ops::HttpRequest, Effect::kRequest},
};
// clang-format on

}  // namespace

int Op::FindField(std::string_view key) const {
  for (const OpField& candidate : fields) {
    if (key == candidate.name || (key == candidate.alias && !key.empty())) {
      return static_cast<int>(&candidate - fields.begin());
    }
  }
  return -1;
}

std::span<const Op> AllOps() {
  return kOps;
}

const Op* FindOp(std::string_view name) {
  for (const Op& op : kOps) {
    if (op.name == name) return &op;
  }
  return nullptr;
}

}  // namespace sandglass::safescript
