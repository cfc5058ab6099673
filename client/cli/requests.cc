#include "client/cli/requests.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/util/json_util.h>

#include <filesystem>

#include "client/cli/command_error.h"
#include "client/cli/files.h"
#include "client/cli/modules.h"
#include "core/base/json_text.h"
#include "server/tenants/settings_file.h"

namespace sandglass::cli {
namespace {

using google::protobuf::RepeatedPtrField;

struct FileKind {
  const char* extension;
  v1::Language language;
  bool typescript = false;
};

constexpr FileKind kFileKinds[] = {
    {".ss", v1::LANGUAGE_SAFESCRIPT},       {".safescript", v1::LANGUAGE_SAFESCRIPT},
    {".js", v1::LANGUAGE_SANDSCRIPT},       {".mjs", v1::LANGUAGE_SANDSCRIPT},
    {".ts", v1::LANGUAGE_SANDSCRIPT, true},
};

const FileKind& KindOf(const std::string& file) {
  const std::string extension = std::filesystem::path(file).extension();
  for (const FileKind& kind : kFileKinds) {
    if (absl::AsciiStrToLower(extension) == kind.extension) return kind;
  }
  throw CommandError(ErrorCode::kArgument,
                     "`" + file +
                         "` is not a command or a program. Safescript files end in .ss or " +
                         ".safescript, and SandScript files in .js or .ts");
}

void ReadCustomOps(const std::string& file, v1::Program& program) {
  const std::string json = ReadJsonFile(file);
  const auto status = google::protobuf::util::JsonStringToMessage(
      JsonObjectWriter().Json("customOps", json).Finish(), &program);
  if (!status.ok()) {
    throw CommandError(ErrorCode::kArgument,
                       file + " is not an array of ops: " + std::string(status.message()));
  }
}

v1::Policy ReadPolicy(const std::string& file) {
  const Result<Policy> policy = server::ParsePolicy(ReadSettingsFile(file), file);
  if (!policy.ok()) throw CommandError(ErrorCode::kArgument, policy.failure().message);
  const auto copy = [](const auto& patterns, RepeatedPtrField<std::string>* to) {
    to->Assign(patterns.all().begin(), patterns.all().end());
  };
  v1::Policy message;
  if (policy->allowed_hosts) copy(*policy->allowed_hosts, message.mutable_hosts()->mutable_names());
  if (policy->allowed_tools) copy(*policy->allowed_tools, message.mutable_tools()->mutable_names());
  for (const Secret& secret : policy->secrets) {
    v1::Secret& added = *message.add_secrets();
    added.set_parameter(secret.parameter);
    copy(secret.hosts, added.mutable_hosts());
  }
  for (const ForbiddenFlow& flow : policy->forbidden_flows) {
    v1::Flow& added = *message.add_forbidden_flows();
    added.set_source(flow.source);
    added.set_sink(flow.sink);
  }
  if (const auto degree = policy->max_complexity_degree) message.set_max_complexity_degree(*degree);
  return message;
}

v1::HostFunction ParseBinding(const std::string& binding) {
  const size_t colon = binding.find(':');
  if (colon != binding.npos && binding.substr(colon) != ":async") {
    throw CommandError(ErrorCode::kArgument, "--bind takes NAME or NAME:async, not " + binding);
  }
  v1::HostFunction function;
  function.set_name(binding.substr(0, colon));
  function.set_returns_promise(colon != binding.npos);
  return function;
}

uint64_t ParseMemory(const std::string& size) {
  if (const std::optional<uint64_t> bytes = server::ParseByteSize(size)) return *bytes;
  throw CommandError(ErrorCode::kArgument, "--memory takes a size such as 64MiB, not " + size);
}

// `setting` is NAME=NUMBER, for any field of the protocol's Quotas.
void SetQuota(const std::string& setting, v1::Quotas& quotas) {
  const google::protobuf::Descriptor& fields = *v1::Quotas::descriptor();
  const size_t equals = setting.find('=');
  const auto* field = fields.FindFieldByName(setting.substr(0, equals));
  uint64_t value = 0;
  if (field != nullptr && absl::SimpleAtoi(setting.substr(equals + 1), &value)) {
    return v1::Quotas::GetReflection()->SetUInt64(&quotas, field, value);
  }
  std::vector<std::string> names;
  for (int i = 0; i < fields.field_count(); ++i) names.push_back(fields.field(i)->name());
  throw CommandError(ErrorCode::kArgument, "--quota takes NAME=NUMBER, not " + setting +
                                               ". The names are " + absl::StrJoin(names, ", "));
}

// What Start and CompileRequest have in common.
template <typename Request>
Request MakeRequest(const Options& options) {
  Request request;
  request.set_function(options.function);
  for (const std::string& binding : options.bindings) {
    *request.add_host_functions() = ParseBinding(binding);
  }
  if (!options.policy_file.empty()) *request.mutable_policy() = ReadPolicy(options.policy_file);
  return request;
}

}  // namespace

v1::Language LanguageOf(const std::string& file) {
  return KindOf(file).language;
}

void RequireSafescript(const std::string& file) {
  if (LanguageOf(file) == v1::LANGUAGE_SAFESCRIPT) return;
  throw CommandError(ErrorCode::kArgument,
                     "this is for Safescript, and " + file + " is SandScript");
}

v1::Program LoadProgram(Context& context, const std::string& file,
                        safescript::UnpinnedUrls unpinned) {
  const FileKind& kind = KindOf(file);
  v1::Program program;
  if (!context.options().ops_file.empty()) ReadCustomOps(context.options().ops_file, program);
  program.set_language(kind.language);
  program.set_typescript(kind.typescript);
  program.set_source(ReadTextFile(file));
  if (kind.language != v1::LANGUAGE_SAFESCRIPT) return program;
  for (auto& [name, source] : LoadImports(context, file, program.source(), unpinned)) {
    v1::Module& module = *program.add_modules();
    module.set_name(name);
    module.set_source(std::move(source));
  }
  return program;
}

v1::Start MakeStart(const Options& options) {
  auto start = MakeRequest<v1::Start>(options);
  if (options.args.starts_with('@')) {
    start.set_args_json(ReadJsonFile(options.args.substr(1)));
  } else if (!options.args.empty()) {
    start.set_args_json(CheckJson(options.args, "--args"));
  }
  if (options.fuel) start.mutable_quotas()->set_fuel(*options.fuel);
  if (!options.memory.empty()) {
    start.mutable_quotas()->set_memory_bytes(ParseMemory(options.memory));
  }
  for (const std::string& setting : options.quotas) SetQuota(setting, *start.mutable_quotas());
  start.set_refuse_warnings(options.strict);
  return start;
}

v1::CompileRequest MakeCompileRequest(Context& context, const std::string& file) {
  auto request = MakeRequest<v1::CompileRequest>(context.options());
  *request.mutable_program() = LoadProgram(context, file);
  return request;
}

}  // namespace sandglass::cli
