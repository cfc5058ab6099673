#include "core/safescript/linked_program.h"

#include <utility>

#include "core/base/held_bytes.h"
#include "core/base/utf8.h"
#include "core/safescript/dag_key.h"
#include "core/safescript/linkage.h"
#include "core/safescript/normal_form.h"
#include "core/safescript/signature_builder.h"
#include "core/safescript/skill_docs.h"

namespace sandglass::safescript {
namespace {

constexpr uint32_t kMaxNamesInHint = 20;

}  // namespace

Result<std::shared_ptr<const LinkedProgram>> LinkedProgram::Link(Sources sources) {
  return CatchCompileError([&] {
    return std::make_shared<const LinkedProgram>(
        LinkSources(std::move(sources), EntryPins::kVerify));
  });
}

LinkedProgram::LinkedProgram(std::unique_ptr<const Linkage> linkage)
    : linkage_(std::move(linkage)) {}

LinkedProgram::~LinkedProgram() = default;

std::string LinkedProgram::Hash() const {
  return NormalizedHash(linkage_->entry(), linkage_->texts);
}

std::string LinkedProgram::Key() const {
  return DagKey(*linkage_);
}

uint32_t LinkedProgram::function_count() const {
  return linkage_->entry().functions.size();
}

std::string_view LinkedProgram::FunctionName(uint32_t function) const {
  return linkage_->texts[linkage_->entry().functions[function].name];
}

Result<uint32_t> LinkedProgram::FindFunction(std::string_view name) const {
  const uint32_t count = function_count();
  for (uint32_t function = 0; function < count; ++function) {
    if (FunctionName(function) == (name.empty() ? "main" : name)) return function;
  }
  if (count == 0) return Failure{ErrorCode::kArgument, "The program defines no functions"};
  if (name.empty()) return 0U;
  std::string message = "There is no function " + Quoted(name.substr(0, ValidUtf8Length(name)));
  for (uint32_t function = 0; function < count && function < kMaxNamesInHint; ++function) {
    message += (function == 0 ? ". The program defines " : ", ") + Quoted(FunctionName(function));
  }
  return Failure{ErrorCode::kArgument, message + (count > kMaxNamesInHint ? " and more" : "")};
}

std::vector<std::string> LinkedProgram::TestFunctions() const {
  std::vector<std::string> names;
  for (const FunctionSyntax& function : linkage_->entry().functions) {
    if (function.parameters.empty()) names.emplace_back(linkage_->texts[function.name]);
  }
  return names;
}

Result<Signature> LinkedProgram::GetSignature(uint32_t function) const {
  return CatchCompileError(
      [&] { return Signature(std::move(BuildSignatures(*linkage_, std::span(&function, 1))[0])); });
}

Result<std::vector<Signature>> LinkedProgram::GetSignatures() const {
  return CatchCompileError([&] { return BuildSignatures(*linkage_, linkage_->EntryFunctions()); });
}

bool LinkedProgram::DrawsRandomness(uint32_t function) const {
  return linkage_->dag.functions[function].draws_randomness;
}

std::string LinkedProgram::SkillDocs() const {
  return WriteSkillDocs(linkage_->entry(), linkage_->texts);
}

void LinkedProgram::Locate(std::span<const uint32_t> positions, Failure& failure) const {
  const Dag& dag = linkage_->dag;
  failure.stack.clear();
  for (const uint32_t position : positions) {
    if (position >= dag.sites.size()) continue;
    const Site& site = dag.sites[position];
    const Function& function = dag.functions[site.function];
    Failure place = FailureIn(linkage_->FileOf(function), site.offset, failure.code, {});
    if (failure.stack.empty()) {
      failure.location = place.location;
      failure.source_line = std::move(place.source_line);
      if (site.missing_name != kNone && failure.code == ErrorCode::kRuntime) {
        failure.message = Quoted(linkage_->texts[site.missing_name]) + " " + failure.message;
      }
    }
    failure.stack.push_back({std::string(linkage_->NameOf(function)), std::move(place.location)});
  }
}

size_t LinkedProgram::ByteSize() const {
  const Dag& dag = linkage_->dag;
  // An arena's blocks grow geometrically, so its last may be mostly empty.
  size_t bytes = sizeof(Linkage) + linkage_->arena.size_bytes() * 3 / 2 +
                 linkage_->texts.ByteSize() +
                 TotalHeldBytes(linkage_->ops, dag.functions, dag.callees_first, dag.sites);
  for (const LinkedModule& module : linkage_->modules) {
    bytes += sizeof(module) + TotalHeldBytes(module.file.name, module.file.text, module.imports,
                                             module.imported_names, module.functions, module.docs,
                                             module.imported_modules, module.imported_functions);
  }
  for (const CustomOp& op : linkage_->ops) {
    bytes += TotalHeldBytes(op.name, op.fields, op.static_fields);
  }
  return bytes;
}

}  // namespace sandglass::safescript
