#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "core/builtins/json_parser.h"
#include "core/builtins/json_writer.h"
#include "core/safescript/binary_text.h"
#include "core/safescript/op_rows.h"
#include "core/safescript/values.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::ops {
namespace {

constexpr size_t kKeyBytes = 32;
constexpr size_t kNonceBytes = 12;
constexpr size_t kMaxNonceBytes = 128;
constexpr size_t kTagBytes = 16;
constexpr size_t kMaxRandomBytes = 65536;
// OpenSSL takes these inputs whole, so a run cannot pause in them.
constexpr size_t kMaxSignedBytes = size_t{2} << 20;
constexpr size_t kMaxSaltOrInfoBytes = 1024;
constexpr size_t kChunkBytes = 64 * 1024;

constexpr uint64_t kSetupFuel = 200;
constexpr uint64_t kCurveFuel = 10'000;  // One multiplication of a point.
constexpr uint64_t kBytesPerFuel = 4;

using Key = std::array<uint8_t, kKeyBytes>;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// A private key is PKCS#8: this header, and then the raw key.
struct Curve {
  std::array<uint8_t, 16> Header() const {
    return {0x30, 0x2e, 0x02, 0x01,    0x00, 0x30, 0x05, 0x06,
            0x03, 0x2b, 0x65, oid_end, 0x04, 0x22, 0x04, 0x20};
  }

  std::string_view name;
  int id;
  uint8_t oid_end;
};

constexpr Curve kEd25519 = {"Ed25519", EVP_PKEY_ED25519, 0x70};
constexpr Curve kX25519 = {"X25519", EVP_PKEY_X25519, 0x6e};

// For a call that no input can make fail.
void Require(bool succeeded) {
  if (succeeded) return;
  ERR_clear_error();
  throw Abort{ErrorCode::kInternal, "OpenSSL failed"};
}

template <typename T>
Owned<T> Own(T* object, void (*free)(T*)) {
  Require(object != nullptr);
  return {object, free};
}

std::span<uint8_t> NewBuffer(Vm& vm, size_t size) {
  return {Bytes::New(vm, size)->data(), size};
}

void FillRandomly(Vm& vm, std::span<uint8_t> bytes) {
  vm.Charge(kSetupFuel + bytes.size() / kBytesPerFuel);
  Require(RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) == 1);
}

// Calls `visit(offset, chunk)`, paying for each chunk first.
template <typename Visit>
void ForEachChunk(Vm& vm, ByteSpan bytes, Visit visit) {
  vm.Charge(kSetupFuel);
  for (size_t offset = 0; offset < bytes.size(); offset += kChunkBytes) {
    const ByteSpan chunk = bytes.subspan(offset, std::min(kChunkBytes, bytes.size() - offset));
    vm.Charge(chunk.size() / kBytesPerFuel);
    visit(offset, chunk);
  }
}

void CheckSize(ByteSpan bytes, size_t limit, std::string_view what) {
  if (bytes.size() <= limit) return;
  throw Abort{ErrorCode::kLimit,
              std::string(what) + " is over " + std::to_string(limit) + " bytes"};
}

Owned<EVP_PKEY> ReadPrivateKey(Vm& vm, const Curve& curve, Value text) {
  const ByteSpan bytes = FromBase64Url(vm, text, "A private key");
  const auto header = curve.Header();
  if (bytes.size() != header.size() + kKeyBytes ||
      !std::equal(header.begin(), header.end(), bytes.begin())) {
    Fail(vm, "This is not an " + std::string(curve.name) +
                 " private key: 48 bytes of PKCS#8, in base64url");
  }
  vm.Charge(kCurveFuel);
  return Own(EVP_PKEY_new_raw_private_key(curve.id, nullptr, &bytes[header.size()], kKeyBytes),
             EVP_PKEY_free);
}

String* PublicKeyOf(Vm& vm, const Curve& curve, Value private_key) {
  Key key;
  size_t size = key.size();
  Require(EVP_PKEY_get_raw_public_key(ReadPrivateKey(vm, curve, private_key).get(), key.data(),
                                      &size) == 1);
  return ToBase64Url(vm, key);
}

// On both curves, any 32 bytes are a private key.
void GenerateKeyPair(Vm& vm, const Curve& curve, OpOutputs out) {
  const auto header = curve.Header();
  std::array<uint8_t, sizeof(header) + kKeyBytes> private_key;
  std::copy(header.begin(), header.end(), private_key.begin());
  FillRandomly(vm, std::span(private_key).last(kKeyBytes));
  out[1] = ToBase64Url(vm, private_key);
  out[0] = PublicKeyOf(vm, curve, out[1]);
}

enum Direction { kDecrypt = 0, kEncrypt = 1 };

// Writes as many bytes as `input` has. The tag is written or read. False if it is wrong.
bool RunAesGcm(Vm& vm, Direction direction, Value key_text, ByteSpan nonce, ByteSpan input,
               uint8_t* output, uint8_t* tag) {
  const ByteSpan key = FromBase64Url(vm, key_text, "An AES key");
  if (key.size() != 16 && key.size() != 24 && key.size() != 32) {
    Fail(vm, "An AES key must be 16, 24 or 32 bytes, in base64url");
  }
  const EVP_CIPHER* cipher = key.size() == 16   ? EVP_aes_128_gcm()
                             : key.size() == 24 ? EVP_aes_192_gcm()
                                                : EVP_aes_256_gcm();
  const Owned<EVP_CIPHER_CTX> owned = Own(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* context = owned.get();
  Require(EVP_CipherInit_ex(context, cipher, nullptr, nullptr, nullptr, direction) == 1 &&
          EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, nonce.size(), nullptr) == 1 &&
          EVP_CipherInit_ex(context, nullptr, nullptr, key.data(), nonce.data(), direction) == 1);
  int written = 0;
  ForEachChunk(vm, input, [&](size_t offset, ByteSpan chunk) {
    Require(EVP_CipherUpdate(context, output + offset, &written, chunk.data(), chunk.size()) == 1);
  });
  if (direction == kDecrypt) {
    Require(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, kTagBytes, tag) == 1);
  }
  const bool authentic = EVP_CipherFinal_ex(context, output + input.size(), &written) == 1;
  if (direction == kEncrypt) {
    Require(authentic && EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, kTagBytes, tag) == 1);
  }
  ERR_clear_error();
  return authentic;
}

Key AgreeOnSecret(Vm& vm, Value private_key, Value public_key) {
  const ByteSpan raw = FromBase64Url(vm, public_key, "A public key");
  if (raw.size() != kKeyBytes) Fail(vm, "An X25519 public key must be 32 bytes, in base64url");
  const Owned<EVP_PKEY> mine = ReadPrivateKey(vm, kX25519, private_key);
  vm.Charge(kCurveFuel);
  const Owned<EVP_PKEY> theirs =
      Own(EVP_PKEY_new_raw_public_key(kX25519.id, nullptr, raw.data(), raw.size()), EVP_PKEY_free);
  const Owned<EVP_PKEY_CTX> context = Own(EVP_PKEY_CTX_new(mine.get(), nullptr), EVP_PKEY_CTX_free);
  Key secret;
  size_t size = secret.size();
  if (EVP_PKEY_derive_init(context.get()) != 1 ||
      EVP_PKEY_derive_set_peer(context.get(), theirs.get()) != 1 ||
      EVP_PKEY_derive(context.get(), secret.data(), &size) != 1) {
    ERR_clear_error();
    Fail(vm, "This X25519 public key is a weak point, which gives no shared secret");
  }
  return secret;
}

// `identity[part].privateKey`
Value PrivateKeyIn(Vm& vm, Value identity, std::string_view part) {
  Object* record = AsRecord(identity);
  if (record != nullptr) record = AsRecord(FieldOf(vm, record, part));
  if (record == nullptr) Fail(vm, "This is not an identity that exportIdentity made");
  return FieldOf(vm, record, "privateKey");
}

void Sha256(Vm& vm, OpInputs in, OpOutputs out) {
  const ByteSpan data = BytesOfText(vm, in[0]);
  const Owned<EVP_MD_CTX> context = Own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  Require(EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1);
  ForEachChunk(vm, data, [&](size_t /*offset*/, ByteSpan chunk) {
    Require(EVP_DigestUpdate(context.get(), chunk.data(), chunk.size()) == 1);
  });
  Key digest;
  Require(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) == 1);
  out[0] = ToBase64Url(vm, digest);
}

void RandomBytes(Vm& vm, OpInputs in, OpOutputs out) {
  const double length = in[0].AsNumber();
  if (!(length >= 0 && length <= kMaxRandomBytes)) {
    Fail(vm, "The `length` of randomBytes must be from 0 to " + std::to_string(kMaxRandomBytes));
  }
  const std::span<uint8_t> bytes = NewBuffer(vm, static_cast<size_t>(length));
  FillRandomly(vm, bytes);
  out[0] = ToBase64Url(vm, bytes);
}

void GenerateEd25519KeyPair(Vm& vm, OpInputs /*in*/, OpOutputs out) {
  GenerateKeyPair(vm, kEd25519, out);
}

void GenerateX25519KeyPair(Vm& vm, OpInputs /*in*/, OpOutputs out) {
  GenerateKeyPair(vm, kX25519, out);
}

void Ed25519PublicFromPrivate(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = PublicKeyOf(vm, kEd25519, in[0]);
}

void X25519PublicFromPrivate(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = PublicKeyOf(vm, kX25519, in[0]);
}

void Ed25519Sign(Vm& vm, OpInputs in, OpOutputs out) {
  const ByteSpan data = BytesOfText(vm, in[0]);
  CheckSize(data, kMaxSignedBytes, "The `data` of ed25519Sign");
  const Owned<EVP_PKEY> key = ReadPrivateKey(vm, kEd25519, in[1]);
  vm.Charge(kCurveFuel + 2 * data.size() / kBytesPerFuel);
  const Owned<EVP_MD_CTX> context = Own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::array<uint8_t, 2 * kKeyBytes> signature;
  size_t size = signature.size();
  Require(EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
          EVP_DigestSign(context.get(), signature.data(), &size, data.data(), data.size()) == 1);
  out[0] = ToBase64Url(vm, signature);
}

void AesGenerateKey(Vm& vm, OpInputs /*in*/, OpOutputs out) {
  Key key;
  FillRandomly(vm, key);
  out[0] = ToBase64Url(vm, key);
}

void AesEncrypt(Vm& vm, OpInputs in, OpOutputs out) {
  const ByteSpan plaintext = BytesOfText(vm, in[0]);
  std::array<uint8_t, kNonceBytes> nonce;
  FillRandomly(vm, nonce);
  const std::span<uint8_t> sealed = NewBuffer(vm, plaintext.size() + kTagBytes);
  RunAesGcm(vm, kEncrypt, in[1], nonce, plaintext, sealed.data(), &sealed[plaintext.size()]);
  out[0] = ToBase64Url(vm, sealed);
  out[1] = ToBase64Url(vm, nonce);
}

void AesDecrypt(Vm& vm, OpInputs in, OpOutputs out) {
  Object* record = in[1].IsUndefined() ? AsRecord(in[0]) : nullptr;
  const ByteSpan sealed = FromBase64Url(vm, record ? FieldOf(vm, record, "ciphertext") : in[0],
                                        "The `ciphertext` of aesDecrypt");
  const ByteSpan nonce =
      FromBase64Url(vm, record ? FieldOf(vm, record, "iv") : in[1], "The `iv` of aesDecrypt");
  constexpr std::string_view kRefusal =
      "aesDecrypt failed: the key, the iv or the ciphertext is wrong";
  if (nonce.empty() || nonce.size() > kMaxNonceBytes) {
    Fail(vm, "The `iv` of aesDecrypt must have 1 to " + std::to_string(kMaxNonceBytes) + " bytes");
  }
  if (sealed.size() < kTagBytes) Fail(vm, kRefusal);
  const std::span<uint8_t> plaintext = NewBuffer(vm, sealed.size() - kTagBytes);
  std::array<uint8_t, kTagBytes> tag;
  std::copy(sealed.end() - kTagBytes, sealed.end(), tag.begin());
  if (!RunAesGcm(vm, kDecrypt, in[2], nonce, sealed.first(plaintext.size()), plaintext.data(),
                 tag.data())) {
    Fail(vm, kRefusal);
  }
  out[0] = TextOfBytes(vm, plaintext);
}

void X25519DeriveKey(Vm& vm, OpInputs in, OpOutputs out) {
  const ByteSpan salt = in[2].IsUndefined() ? ByteSpan() : FromBase64Url(vm, in[2], "The `salt`");
  const ByteSpan info = in[3].IsUndefined() ? ByteSpan() : BytesOfText(vm, in[3]);
  CheckSize(salt, kMaxSaltOrInfoBytes, "The `salt` of x25519DeriveKey");
  CheckSize(info, kMaxSaltOrInfoBytes, "The `info` of x25519DeriveKey");
  const Key secret = AgreeOnSecret(vm, in[0], in[1]);
  const Owned<EVP_PKEY_CTX> owned =
      Own(EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY_CTX* context = owned.get();
  Key key;
  size_t size = key.size();
  Require(EVP_PKEY_derive_init(context) == 1 &&
          EVP_PKEY_CTX_set_hkdf_md(context, EVP_sha256()) == 1 &&
          EVP_PKEY_CTX_set1_hkdf_key(context, secret.data(), secret.size()) == 1 &&
          (salt.empty() || EVP_PKEY_CTX_set1_hkdf_salt(context, salt.data(), salt.size()) == 1) &&
          (info.empty() || EVP_PKEY_CTX_add1_hkdf_info(context, info.data(), info.size()) == 1) &&
          EVP_PKEY_derive(context, key.data(), &size) == 1);
  out[0] = ToBase64Url(vm, key);
}

void ExportIdentity(Vm& vm, OpInputs in, OpOutputs out) {
  StringBuilder json(vm);
  const auto append_key = [&](std::string_view before, size_t field, std::string_view name) {
    const bool in_record = in[field].IsUndefined() && !in[2].IsUndefined();
    const Value key = in_record ? Bare(FieldOf(vm, in[2].AsObject(), name)) : in[field];
    if (!key.IsString())
      FailKind(vm, "The `" + std::string(name) + "` of exportIdentity", "a string", key);
    json.AppendLatin1(before);
    json.Append(StringifyAsHostJson(vm, key).AsString());
  };
  append_key(R"({"signing":{"privateKey":)", 0, "signingPrivateKey");
  append_key(R"(},"encryption":{"privateKey":)", 1, "encryptionPrivateKey");
  json.AppendLatin1(
      R"(},"algorithm":{"signing":"Ed25519","keyExchange":"X25519","symmetric":"AES-GCM-256"}})");
  out[0] = ToBase64Url(vm, BytesOfText(vm, json.Finish()));
}

void ImportIdentity(Vm& vm, OpInputs in, OpOutputs out) {
  String* json = TextOfBytes(vm, FromBase64Url(vm, in[0], "An exported identity"));
  // The parser's own message could quote a private key.
  const Completion parsed = Attempt(vm, [&] { return ParseJsonOrRaise(vm, json->View(vm)); });
  const Value identity = parsed.threw ? Value() : parsed.value;
  out[1] = PrivateKeyIn(vm, identity, "signing");
  out[0] = PublicKeyOf(vm, kEd25519, out[1]);
  out[3] = PrivateKeyIn(vm, identity, "encryption");
  out[2] = PublicKeyOf(vm, kX25519, out[3]);
}

// clang-format off
constexpr Op kOps[] = {
    {"sha256", Op::kTakesBare,
     {TextField("data")},
     {Gives("hash")},
     1024, 5, Scaling::kLinear, {0, 64}, &Sha256},
    {"randomBytes", Op::kTakesBare,
     {{"length", Accepts::kNumber, Guess::kNumber}},
     {Gives("bytes")},
     4096, 1, Scaling::kSizeAsked, {0, 87400}, &RandomBytes, Effect::kRandomness},
    {"generateEd25519KeyPair", Op::kPlain,
     {},
     {Gives("publicKey"), Gives("privateKey")},
     4096, 50, Scaling::kConstant, {0, 160}, &GenerateEd25519KeyPair, Effect::kRandomness},
    {"generateX25519KeyPair", Op::kPlain,
     {},
     {Gives("publicKey"), Gives("privateKey")},
     4096, 50, Scaling::kConstant, {0, 160}, &GenerateX25519KeyPair, Effect::kRandomness},
    {"ed25519PublicFromPrivate", Op::kTakesBare,
     {StringField("privateKey")},
     {Gives("publicKey")},
     4096, 10, Scaling::kConstant, {0, 64}, &Ed25519PublicFromPrivate},
    {"x25519PublicFromPrivate", Op::kTakesBare,
     {StringField("privateKey")},
     {Gives("publicKey")},
     4096, 10, Scaling::kConstant, {0, 64}, &X25519PublicFromPrivate},
    {"ed25519Sign", Op::kPlain,
     {TextField("data"), StringField("privateKey")},
     {Gives("signature")},
     2048, 10, Scaling::kScan, {0, 112}, &Ed25519Sign},
    {"aesGenerateKey", Op::kPlain,
     {},
     {Gives("key")},
     1024, 10, Scaling::kConstant, {0, 64}, &AesGenerateKey, Effect::kRandomness},
    {"aesEncrypt", Op::kPlain,
     {TextField("plaintext"), StringField("key")},
     {Gives("ciphertext"), Gives("iv")},
     65536, 10, Scaling::kScan, {4, 80}, &AesEncrypt, Effect::kNonce},
    {"aesDecrypt", Op::kPlain,
     {{"ciphertext", Accepts::kValue, Guess::kString}, Optional(StringField("iv")),
      StringField("key")},
     {Gives("plaintext")},
     65536, 10, Scaling::kScan, {5, 16}, &AesDecrypt},
    {"x25519DeriveKey", Op::kPlain,
     {StringField("myPrivateKey", "privateKey"), StringField("theirPublicKey", "publicKey"),
      Optional(StringField("salt")), Optional(TextField("info"))},
     {Gives("derivedKey")},
     4096, 30, Scaling::kConstant, {0, 64}, &X25519DeriveKey},
    {"exportIdentity", Op::kPlain,
     {Optional(Unguessed(StringField("signingPrivateKey"))),
      Optional(Unguessed(StringField("encryptionPrivateKey"))),
      Optional({"keys", Accepts::kRecord, Guess::kNothing})},
     {Gives("exportedIdentity", Guess::kNothing)},
     2048, 1, Scaling::kConstant, {4, 256}, &ExportIdentity},
    {"importIdentity", Op::kPlain,
     {Unguessed(StringField("exportedIdentity", "exported"))},
     {Gives("signingPublicKey", Guess::kNothing), Gives("signingPrivateKey", Guess::kNothing),
      Gives("encryptionPublicKey", Guess::kNothing),
      Gives("encryptionPrivateKey", Guess::kNothing)},
     8192, 50, Scaling::kConstant, {5, 256}, &ImportIdentity},
};
// clang-format on

}  // namespace

std::span<const Op> CryptoOps() {
  return kOps;
}

}  // namespace sandglass::safescript::ops
