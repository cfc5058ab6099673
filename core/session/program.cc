#include "core/session/program.h"

#include <algorithm>
#include <utility>

#include "core/base/digest.h"
#include "core/base/held_bytes.h"
#include "core/base/line_endings.h"
#include "core/session/flow_guard.h"
#include "core/session/host_bindings.h"
#include "core/vm/bytecode.h"

namespace sandglass {
namespace {

// Writes values so that no two different sequences of them give the same text.
class Encoder {
 public:
  void AddNumber(uint64_t number) { text_.append(std::to_string(number)).push_back(':'); }
  void AddText(std::string_view text) {
    AddNumber(text.size());
    text_ += text;
  }
  // How a file was saved does not count.
  void AddSource(std::string_view source) {
    const std::string text = AsUnixText(source);
    AddText(std::string_view(text).substr(0, text.find_last_not_of('\n') + 1));
  }
  void AddTexts(const std::vector<std::string>& texts) {
    AddNumber(texts.size());
    for (const std::string& text : texts) AddText(text);
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

size_t BytesOf(const safescript::Signature& signature) {
  size_t bytes =
      sizeof(signature) +
      TotalHeldBytes(signature.name, signature.params, signature.return_type_json, signature.hosts,
                     signature.hosts_with_subdomains, signature.tools, signature.env_reads,
                     signature.data_flow, signature.complexity, signature.max_host_calls);
  for (const safescript::Parameter& parameter : signature.params) {
    bytes += TotalHeldBytes(parameter.name, parameter.type_json, parameter.default_json);
  }
  for (const safescript::Flow& flow : signature.data_flow) {
    bytes += TotalHeldBytes(flow.sink, flow.sources);
  }
  return bytes;
}

Result<safescript::Code> FindOrGenerateCode(const safescript::LinkedProgram& linked,
                                            CodeCache* cache) {
  if (!cache) return safescript::GenerateCode(linked);
  const std::string key = linked.Key();
  if (std::shared_ptr<const Module> module = cache->Find(key)) return safescript::Code{module};
  Result<safescript::Code> code = safescript::GenerateCode(linked);
  if (code.ok()) cache->Insert(key, code->module, code->module->size_bytes());
  return code;
}

}  // namespace

std::string ProgramId(const ProgramSource& source) {
  Encoder encoder;
  encoder.AddNumber(static_cast<uint64_t>(source.language));
  encoder.AddNumber(source.typescript);
  encoder.AddSource(source.text);
  encoder.AddNumber(source.modules.size());
  for (const auto& [name, text] : source.modules) {
    encoder.AddText(name);
    encoder.AddSource(text);
  }
  for (const safescript::CustomOp& op : source.ops) {
    encoder.AddText(op.name);
    encoder.AddTexts(op.fields);
    encoder.AddTexts(op.static_fields);
    for (const uint64_t cost : {op.memory_bytes, op.runtime_ms, op.disk_bytes}) {
      encoder.AddNumber(cost);
    }
  }
  return ToHex(Sha256(encoder.text()));
}

Result<std::shared_ptr<const Program>> Program::Compile(ProgramSource source, CodeCache* cache) {
  // Sources with one id must behave alike, down to the text of a function and an error's column.
  source.text = AsUnixText(source.text);
  for (auto& [name, text] : source.modules) text = AsUnixText(text);
  return source.language == Language::kSafescript ? CompileSafescript(std::move(source), cache)
                                                  : CompileSandScript(source);
}

Result<std::shared_ptr<const Program>> Program::CompileSafescript(ProgramSource source,
                                                                  CodeCache* cache) {
  const auto linked = safescript::LinkedProgram::Link(
      {std::move(source.text), std::move(source.modules), std::move(source.ops)});
  if (!linked.ok()) return linked.failure();
  const Result<safescript::Code> code = FindOrGenerateCode(**linked, cache);
  if (!code.ok()) return code.failure();

  const std::shared_ptr<Program> program(new Program());
  program->linked_ = *linked;
  program->code_ = *code;
  program->signatures_ = (*linked)->GetSignatures();
  program->size_bytes_ = sizeof(Program) + (*linked)->ByteSize() + code->module->size_bytes();
  if (program->signatures_.ok()) {
    for (const auto& signature : *program->signatures_) program->size_bytes_ += BytesOf(signature);
  }
  return {program};
}

Result<std::shared_ptr<const Program>> Program::CompileSandScript(const ProgramSource& source) {
  if (!source.modules.empty() || !source.ops.empty()) {
    return Failure{ErrorCode::kArgument,
                   "Modules and custom ops are for Safescript. SandScript has host functions."};
  }
  Result<sandscript::CompiledScript> script =
      sandscript::Compile(source.text, {.typescript = source.typescript});
  if (!script.ok()) return script.failure();

  const std::shared_ptr<Program> program(new Program());
  program->code_.module = std::move(script->module);
  program->global_uses_ = std::move(script->global_uses);
  program->size_bytes_ =
      sizeof(Program) + program->module().size_bytes() + HeldBytes(program->global_uses_);
  for (const sandscript::GlobalUse& use : program->global_uses_) {
    program->size_bytes_ += HeldBytes(use.path);
  }
  return {program};
}

sandscript::ScriptSignature Program::Describe(std::span<const HostFunction> host_functions) const {
  std::vector<std::string> names;
  for (const HostFunction& function : host_functions) names.push_back(function.name);
  return sandscript::DescribeScript(global_uses_, module().source(), names);
}

std::optional<Failure> Program::Check(const RunOptions& options) const {
  return linked_ ? CheckSafescript(options) : CheckSandScript(options);
}

std::optional<Failure> Program::CheckSafescript(const RunOptions& options) const {
  const Result<uint32_t> function = linked_->FindFunction(options.function);
  if (!function.ok()) return function.failure();
  if ((options.journal || options.replay) && linked_->DrawsRandomness(*function)) {
    return Failure{ErrorCode::kArgument,
                   std::string(linked_->FunctionName(*function)) +
                       " draws cryptographic randomness, which is never recorded, so it cannot "
                       "have a journal. Run it without one."};
  }
  StepBudget budget(kPolicySteps);
  for (const auto& policy : options.policies) {
    if (policy->AllowsEverything()) continue;
    if (!signatures_.ok()) return signatures_.failure();
    const safescript::Signature& signature = (*signatures_)[*function];
    if (auto refusal = safescript::CheckPolicy(signature, *policy, budget)) return refusal;
    if (options.replay || policy->secrets.empty()) continue;
    std::vector<std::string_view> names;
    for (const safescript::Parameter& parameter : signature.params) names.push_back(parameter.name);
    if (auto refusal = policy->CheckSecretNames(names)) return refusal;
  }
  return std::nullopt;
}

std::optional<Failure> Program::CheckSandScript(const RunOptions& options) const {
  if (!options.function.empty()) {
    return Failure{ErrorCode::kArgument,
                   "A SandScript program runs from its top: it has no entry function to name."};
  }
  if (auto failure = CheckHostFunctions(options.host_functions)) return failure;
  StepBudget budget(kPolicySteps);
  const auto check_tool = [&](const std::string& name) {
    return CheckToolIsAllowed(options.policies, name, budget);
  };
  const bool declares_forbidden_tool =
      std::any_of(options.host_functions.begin(), options.host_functions.end(),
                  [&](const HostFunction& function) { return check_tool(function.name); });
  if (budget.exhausted()) return PolicyTooCostly();
  if (!declares_forbidden_tool && !options.refuse_warnings) return std::nullopt;

  const sandscript::ScriptSignature signature = Describe(options.host_functions);
  for (const std::string& name : signature.host_functions) {
    if (auto refusal = check_tool(name)) return refusal;
  }
  if (options.refuse_warnings && !signature.warnings.empty()) return signature.warnings.front();
  return std::nullopt;
}

}  // namespace sandglass
