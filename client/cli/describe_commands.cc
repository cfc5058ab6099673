// The commands that tell of a program without running it.

#include <map>

#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/requests.h"
#include "core/safescript/pin.h"
#include "core/safescript/signature.h"

namespace sandglass::cli {
namespace {

using Signatures = std::map<std::string, safescript::Signature>;

v1::CompileResponse Compile(Context& context, const v1::CompileRequest& request,
                            const std::string& file) {
  v1::CompileResponse response = context.client().Compile(request);
  if (response.has_failure()) throw CommandError(response.failure(), file);
  if (response.has_policy_refusal()) throw CommandError(response.policy_refusal(), file);
  return response;
}

int PrintRendering(Context& context, v1::Rendering rendering) {
  const std::string& file = context.options().file;
  RequireSafescript(file);
  v1::CompileRequest request = MakeCompileRequest(context, file);
  request.add_renderings(rendering);
  const std::string text = Compile(context, request, file).renderings().at(0);
  if (text.empty()) throw CommandError(ErrorCode::kArgument, file + " has no doc() annotation");
  context.options().json ? PrintEvent(Event("text").String("text", text)) : Print(text);
  return 0;
}

std::string SignatureJson(const v1::CompileResponse& response, const std::string& file) {
  if (response.has_safescript()) return response.safescript().json();
  if (!response.has_sandscript())
    throw CommandError(ErrorCode::kArgument, file + " has no function");
  const v1::SandscriptSignature& signature = response.sandscript();
  std::vector<std::string> functions;
  for (const std::string& name : signature.host_functions()) functions.push_back(QuoteJson(name));
  std::vector<std::string> warnings;
  for (const v1::Failure& warning : signature.warnings()) {
    JsonObjectWriter object;
    warnings.push_back(AddFailure(object, warning).Finish());
  }
  return JsonObjectWriter()
      .Json("hostFunctions", JsonArray(functions))
      .Json("readsClock", signature.reads_clock() ? "true" : "false")
      .Json("drawsRandomness", signature.draws_randomness() ? "true" : "false")
      .Json("warnings", JsonArray(warnings))
      .Finish();
}

safescript::Signature ParseSignature(const std::string& json) {
  if (auto signature = safescript::SignatureFromJson(json)) return *std::move(signature);
  throw CommandError(ErrorCode::kInternal, "the server sent a signature of an unknown form");
}

// With --all, each function under its name and a colon; otherwise the entry, under no name.
Signatures SignaturesToCompare(Context& context, const std::string& file) {
  RequireSafescript(file);
  v1::CompileRequest request = MakeCompileRequest(context, file);
  request.set_all_functions(context.options().all_functions);
  const v1::CompileResponse response = Compile(context, request, file);
  if (!request.all_functions()) return {{"", ParseSignature(SignatureJson(response, file))}};
  Signatures signatures;
  for (const v1::SafescriptSignature& function : response.functions()) {
    signatures[function.name() + ": "] = ParseSignature(function.json());
  }
  return signatures;
}

safescript::Sources SourcesOf(const v1::Program& program) {
  safescript::Sources sources{.entry = program.source()};
  for (const v1::Module& module : program.modules()) {
    sources.modules[module.name()] = module.source();
  }
  for (const v1::CustomOp& op : program.custom_ops()) {
    sources.ops.push_back(
        {.name = op.name(),
         .fields = {op.fields().begin(), op.fields().end()},
         .static_fields = {op.static_fields().begin(), op.static_fields().end()}});
  }
  return sources;
}

std::string MarkLines(const char* mark, const std::string& text) {
  std::string marked = mark;
  for (const char byte : text) {
    if (byte != '\r') marked += byte;
    if (byte == '\n') marked += mark;
  }
  return marked;
}

}  // namespace

int Signature(Context& context) {
  const Options& options = context.options();
  if (options.format == "mermaid") return PrintRendering(context, v1::RENDERING_MERMAID);
  if (options.format == "dot") return PrintRendering(context, v1::RENDERING_DOT);
  const v1::CompileRequest request = MakeCompileRequest(context, options.file);
  const std::string json = SignatureJson(Compile(context, request, options.file), options.file);
  options.json ? PrintEvent(Event("signature").Json("signature", json)) : PrintValue(json);
  return 0;
}

int Hash(Context& context) {
  const Options& options = context.options();
  const v1::CompileResponse response =
      Compile(context, MakeCompileRequest(context, options.file), options.file);
  const std::string& hash =
      response.has_sandscript() ? response.program_id() : response.normalized_hash();
  options.json ? PrintEvent(Event("hash").String("hash", hash)) : PrintLine(hash);
  return 0;
}

int Skill(Context& context) {
  return PrintRendering(context, v1::RENDERING_DOCS);
}

int TranspileToTypeScript(Context& context) {
  return PrintRendering(context, v1::RENDERING_TYPESCRIPT);
}

int TranspileToPython(Context& context) {
  return PrintRendering(context, v1::RENDERING_PYTHON);
}

int Diff(Context& context) {
  Signatures before = SignaturesToCompare(context, context.options().file);
  Signatures after = SignaturesToCompare(context, context.options().new_file);
  // A function that only one side has is compared with one that does nothing.
  const safescript::Signature inert{.data_flow = {{.sink = "return"}}};
  for (const auto& entry : before) after.try_emplace(entry.first, inert);
  for (const auto& entry : after) before.try_emplace(entry.first, inert);

  std::vector<std::string> added;
  std::vector<std::string> removed;
  for (const auto& [label, signature] : after) {
    for (const safescript::SignatureChange& change : safescript::Diff(before[label], signature)) {
      const std::string text = label + change.description;
      (change.added ? added : removed).push_back(QuoteJson(text));
      if (!context.options().json) PrintLine((change.added ? "+ " : "- ") + text);
    }
  }
  if (context.options().json) {
    PrintEvent(Event("diff").Json("added", JsonArray(added)).Json("removed", JsonArray(removed)));
  } else {
    PrintLine(added.empty() ? "Authority did not grow." : "Authority grew.");
  }
  return added.empty() ? 0 : 1;
}

int Pin(Context& context) {
  const std::string& file = context.options().file;
  RequireSafescript(file);
  const v1::Program program = LoadProgram(context, file, safescript::UnpinnedUrls::kLoad);
  const safescript::PinnedSource pinned = ValueOrThrow(safescript::Pin(SourcesOf(program)), file);
  for (const safescript::PinnedImport& import : pinned.imports) {
    const bool changed = import.before != import.after;
    if (changed) PrintLine(MarkLines("- ", import.before));
    PrintLine(MarkLines(changed ? "+ " : "  ", import.after));
  }
  if (pinned.source == program.source()) {
    PrintLine(pinned.imports.empty() ? "There is no import to pin." : "Every pin is right.",
              stderr);
  } else if (context.options().write) {
    ReplaceFile(file, pinned.source);
    PrintLine("Rewrote " + file + ".", stderr);
  } else {
    PrintLine("--write makes these changes.", stderr);
  }
  return 0;
}

}  // namespace sandglass::cli
