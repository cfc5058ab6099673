#include "core/safescript/signature_builder.h"

#include <cmath>
#include <string>

#include "core/base/json_text.h"
#include "core/base/labels.h"
#include "core/safescript/call_bound.h"
#include "core/safescript/complexity.h"
#include "core/safescript/flow_analysis.h"
#include "core/safescript/limits.h"
#include "core/safescript/type_json.h"
#include "core/vm/number_text.h"

namespace sandglass::safescript {
namespace {

constexpr size_t kFirstBlockBytes = 32 * 1024;
constexpr size_t kBytesPerLabel = 32;  // Besides its text.

std::string LiteralJson(const Expression& literal, const TextTable& texts) {
  if (literal.kind == Expression::Kind::kString) return QuoteJson(texts[literal.text]);
  if (literal.kind == Expression::Kind::kBoolean) return literal.number != 0 ? "true" : "false";
  NumberBuffer buffer;
  return std::string(std::isfinite(literal.number) ? FormatNumber(literal.number, buffer) : "null");
}

class SignatureBuilder {
 public:
  SignatureBuilder(const Linkage& linkage, std::span<const uint32_t> roots)
      : linkage_(linkage),
        texts_(linkage.texts),
        algebra_(arena_, kPolynomialSteps + kStepsPerSourceByte * linkage.source_bytes),
        bound_algebra_(arena_, kPolynomialSteps + kStepsPerSourceByte * linkage.source_bytes),
        flows_(linkage, arena_),
        complexity_(linkage, arena_, algebra_),
        call_bound_(linkage, arena_, bound_algebra_) {
    for (const uint32_t function : linkage.dag.Reachable(roots)) {
      flows_.Summarize(function);
      complexity_.Summarize(function);
      call_bound_.Summarize(function);
    }
  }

  Signature Build(uint32_t function) {
    syntax_ = &linkage_.SyntaxOf(linkage_.dag.functions[function]);
    Signature signature{.name = std::string(texts_[syntax_->name])};
    AddTypes(signature);
    AddFlows(flows_.summary(function), signature);
    const Polynomial& complexity = complexity_.summary(function);
    signature.complexity = algebra_.Print(complexity, [this](Source s) { return Label(s); });
    if (!complexity.is_unknown()) signature.complexity_degree = complexity.Degree();
    signature.max_host_calls =
        bound_algebra_.Print(call_bound_.ForEntry(function), [this](uint32_t variable) {
          const bool chars = CallBound::MeasureOf(variable) == CallBound::kChars;
          return (chars ? "chars(" : "items(") + Label(CallBound::SourceOf(variable)) + ")";
        });
    return signature;
  }

 private:
  void AddTypes(Signature& signature) {
    signature.params.reserve(syntax_->parameters.size());
    for (const ParameterSyntax& written : syntax_->parameters) {
      Parameter& parameter = signature.params.emplace_back();
      parameter.name = texts_[written.name];
      AppendTypeJson(*written.type, texts_, parameter.type_json);
      parameter.declared = written.declared_type != nullptr;
      if (written.default_value != nullptr) {
        parameter.default_json = LiteralJson(*written.default_value, texts_);
      }
      flows_.Spend(
          4 +
          (parameter.name.size() + parameter.type_json.size() + parameter.default_json.size()) / 4);
    }
    AppendTypeJson(*syntax_->return_type, texts_, signature.return_type_json);
    flows_.Spend((signature.name.size() + signature.return_type_json.size()) / 4);
  }

  void AddFlows(const FlowSummary& summary, Signature& signature) {
    signature.data_flow.reserve(summary.sinks.size() + 1);
    for (const SinkFlow& sink : summary.sinks) {
      const std::string_view label = texts_[sink.label];
      auto& names = label.starts_with(kHostPrefix) ? signature.hosts : signature.tools;
      names.emplace_back(WithoutPrefix(label));
      if (sink.has_subdomain) signature.hosts_with_subdomains.push_back(names.back());
      signature.data_flow.push_back({ListedLabel(kFirstLabel + sink.label), Labels(sink.sources)});
    }
    signature.data_flow.push_back({std::string(kReturnLabel), Labels(summary.result)});
    for (const Source source : summary.environment) {
      signature.env_reads.emplace_back(WithoutPrefix(Label(source)));
    }
    signature.memory_bytes = summary.memory_bytes;
    signature.runtime_ms = summary.runtime_ms;
    signature.disk_bytes = summary.disk_bytes;
  }

  std::vector<std::string> Labels(SourceSet sources) {
    std::vector<std::string> labels;
    labels.reserve(sources.size());
    for (const Source source : sources) labels.push_back(ListedLabel(source));
    return labels;
  }

  std::string ListedLabel(Source source) {
    std::string label = Label(source);
    if (listed_bytes_.Spend(kBytesPerLabel + label.size())) return label;
    Refuse(ErrorCode::kLimit, "The program has too many flows to list in " +
                                  std::to_string(kMaxListedLabelBytes >> 20) +
                                  " MiB: use fewer distinct hosts and tools, or shorter names");
  }

  std::string Label(Source source) {
    if (source == kClockSource) return std::string(kEnvPrefix).append(kClockName);
    if (source == kRandomSource) return std::string(kEnvPrefix).append(kRandomnessName);
    const bool is_parameter = source < kMaxParameters;
    const std::string_view name =
        texts_[is_parameter ? syntax_->parameters[source].name : source - kFirstLabel];
    flows_.Spend(2 + name.size() / 16);
    return is_parameter ? std::string(kParamPrefix).append(name) : std::string(name);
  }

  const Linkage& linkage_;
  const TextTable& texts_;
  Arena arena_{kFirstBlockBytes};
  Algebra algebra_;
  Algebra bound_algebra_;
  FlowAnalysis flows_;
  Complexity complexity_;
  CallBound call_bound_;
  StepBudget listed_bytes_{kMaxListedLabelBytes};
  const FunctionSyntax* syntax_ = nullptr;
};

}  // namespace

std::vector<Signature> BuildSignatures(const Linkage& linkage,
                                       std::span<const uint32_t> functions) {
  SignatureBuilder builder(linkage, functions);
  std::vector<Signature> signatures;
  signatures.reserve(functions.size());
  for (const uint32_t function : functions) signatures.push_back(builder.Build(function));
  return signatures;
}

}  // namespace sandglass::safescript
