// The op layer: ops that are written in C++, and DAGs that are composed in code.
//
//   OpRegistry ops;
//   ops.Register({.name = "shout", .fields = {"text"}}, Shout);
//   Pipeline pipeline;
//   const auto name = pipeline.Input("name", "string");
//   const auto loud = pipeline.Call("shout", {{"text", name}});
//   const auto digest = pipeline.Call("sha256", {{"data", loud}});
//   const auto sources = pipeline.Finish(digest, ops);
//
// The sources compile like any others, so a pipeline has a signature, and runs under quotas and
// policies. core/session/run_with_ops.h runs one.

#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/result.h"
#include "core/safescript/sources.h"

namespace sandglass::safescript {

class OpRegistry {
 public:
  // Takes the JSON object of the call's fields, and returns the JSON of its result.
  using Implementation = std::function<Result<std::string>(std::string_view fields_json)>;

  // Declares a custom op. A malformed one is reported when a program is linked.
  void Register(CustomOp op, Implementation implementation);
  // Sets what answers `httpRequest`, which is built in, and has no implementation of its own.
  void SetHttpRequest(Implementation implementation);

  const std::vector<CustomOp>& declarations() const { return declarations_; }
  // Answers a host call, whose `args_json` is an array of one object.
  Result<std::string> Call(std::string_view name, std::string_view args_json) const;

 private:
  std::vector<CustomOp> declarations_;
  std::map<std::string, Implementation, std::less<>> implementations_;
};

// Builds the function `main`. Calls run in the order in which they are added.
class Pipeline {
 public:
  // A value within the pipeline that made it.
  class Wire {
   private:
    friend class Pipeline;
    explicit Wire(std::string expression) : expression_(std::move(expression)) {}

    std::string expression_;
  };
  using Fields = std::vector<std::pair<std::string, Wire>>;

  // `type` is in Safescript's syntax, such as "{id: number}[]". Empty accepts any value.
  Wire Input(std::string_view name, std::string_view type = {});
  Wire Text(std::string_view text);
  Wire Number(double number);
  Wire Boolean(bool value);

  Wire Array(const std::vector<Wire>& elements);
  Wire Record(const Fields& fields);
  Wire Field(const Wire& record, std::string_view name);
  Wire Element(const Wire& array, const Wire& index);
  // A built-in or registered op. A static field takes what Text, Number or Boolean returned,
  // except a negative number or a text with a CR, for which Safescript has no literal.
  Wire Call(std::string_view op, const Fields& fields = {});

  // Fails with `argument` if a name or a type was malformed.
  Result<Sources> Finish(const Wire& result, const OpRegistry& ops) const;

 private:
  Wire Assign(const std::string& expression);
  std::string RecordText(const Fields& fields);
  void Expect(bool well_formed, std::string_view what);

  std::string parameters_;
  std::string statements_;
  size_t statement_count_ = 0;
  std::string complaint_;
};

}  // namespace sandglass::safescript
