// The implementations of the ops, for op_table.cc. Each throws a script exception if it fails.

#pragma once

#include "core/safescript/op_table.h"

namespace sandglass::safescript::ops {

// text_ops.cc
OpFunction JsonParse, JsonStringify, StringConcat, StringIncludes, StringReplace, StringRegex,
    StringSplit, StringLower, UrlEncode, Base64UrlEncode, Base64UrlDecode;

// data_ops.cc
OpFunction Pick, Merge, ArrayAppend, Assert, Doc, Timestamp;

// crypto_ops.cc
OpFunction Sha256, RandomBytes, GenerateEd25519KeyPair, GenerateX25519KeyPair,
    Ed25519PublicFromPrivate, X25519PublicFromPrivate, Ed25519Sign, AesGenerateKey, AesEncrypt,
    AesDecrypt, X25519DeriveKey, ExportIdentity, ImportIdentity;

// http_ops.cc. HttpRequest only starts the call: its first output is the promise of the reply.
OpFunction HttpRequest, BuildMultipartBody;

}  // namespace sandglass::safescript::ops
