// Each family of ops keeps a table beside its functions, which throw a script exception to fail.
//
// A row is: name, traits; fields; results; memory in bytes, time in ms, scaling, growth; function,
// effect. Hashes depend on the order of the fields (see replacement_links.h).

#pragma once

#include "core/safescript/op_table.h"

namespace sandglass::safescript::ops {

std::span<const Op> TextOps();
std::span<const Op> DataOps();
std::span<const Op> CryptoOps();
std::span<const Op> HttpOps();
std::span<const Op> MultipartOps();

constexpr OpField TextField(std::string_view name, std::string_view alias = {}) {
  return {name, Accepts::kText, Guess::kString, OpField::kRequired, alias};
}

constexpr OpField StringField(std::string_view name, std::string_view alias = {}) {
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

}  // namespace sandglass::safescript::ops
