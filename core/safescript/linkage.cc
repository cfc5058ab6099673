#include "core/safescript/linkage.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/base/utf8.h"
#include "core/safescript/custom_ops.h"
#include "core/safescript/dag_builder.h"
#include "core/safescript/inference.h"
#include "core/safescript/limits.h"
#include "core/safescript/module_names.h"
#include "core/safescript/normal_form.h"
#include "core/safescript/op_table.h"
#include "core/safescript/parser.h"
#include "core/safescript/perms.h"
#include "core/safescript/resolver.h"

namespace sandglass::safescript {
namespace {

// The syntax tree and the DAG of a typical source are about this many times its size.
constexpr size_t kArenaBytesPerSourceByte = 20;
constexpr size_t kMaxFirstBlockBytes = size_t{1} << 20;

class Linker {
 public:
  Linker(Linkage& linkage, ModuleTexts texts, EntryPins entry_pins)
      : linkage_(linkage), resolver_(linkage.texts, linkage.arena), entry_pins_(entry_pins) {
    while (!texts.empty()) {
      auto module = texts.extract(texts.begin());
      unloaded_.emplace(NormalizeModuleName(module.key()), std::move(module.mapped()));
    }
  }

  void Link(std::string entry) {
    Load("", std::move(entry));
    BuildDag(linkage_);
    VerifyPerms(linkage_, entry_pins_);
  }

 private:
  struct State {
    bool loading = true;
    std::string hash;                      // Once it is needed.
    std::map<TextId, uint32_t> functions;  // Likewise.
  };

  uint32_t Load(const std::string& name, std::string text) {
    const auto index = static_cast<uint32_t>(linkage_.modules.size());
    LinkedModule& module = AddModule(linkage_, name, std::move(text));
    resolver_.Resolve(module);
    InferTypes(module, linkage_.texts, linkage_.arena);
    module.first_function = function_count_;
    function_count_ += module.functions.size();
    if (!name.empty()) loaded_.emplace(name, index);
    states_.emplace_back();
    for (const ImportSyntax& import : module.imports) {
      const uint32_t imported = FindModule(module, import);
      module.imported_modules.push_back(imported);
      if (index != 0 || entry_pins_ == EntryPins::kVerify) VerifyHash(module, import, imported);
      if (import.hash != kNone || entry_pins_ == EntryPins::kIgnore) {
        CheckPinnable(module, import, linkage_.modules[imported]);
      }
      for (const ImportedName& imported_name : module.NamesOf(import)) {
        module.imported_functions.push_back(FindFunction(module, imported_name, imported));
      }
    }
    states_[index].loading = false;
    return index;
  }

  uint32_t FindModule(const LinkedModule& importer, const ImportSyntax& import) {
    const std::string name = NameOfImport(importer, import, linkage_.texts, entry_pins_);
    if (const auto loaded = loaded_.find(name); loaded != loaded_.end()) {
      if (states_[loaded->second].loading) {
        RefuseImport(importer, import, "Imports form a cycle through " + Quoted(name));
      }
      return loaded->second;
    }
    const auto text = unloaded_.find(name);
    if (text == unloaded_.end()) {
      RefuseImport(importer, import, "The module " + Quoted(name) + " is missing");
    }
    return Load(name, std::move(text->second));
  }

  void VerifyHash(const LinkedModule& importer, const ImportSyntax& import, uint32_t imported) {
    if (import.hash == kNone) return;
    const LinkedModule& module = linkage_.modules[imported];
    std::string& hash = states_[imported].hash;
    if (hash.empty()) hash = NormalizedHash(module, linkage_.texts);
    if (linkage_.texts[import.hash] == hash) return;
    RefuseImport(importer, import,
                 "The hash of " + Quoted(module.file.name) + " is \"" + hash +
                     "\", not the one stated. If the change is expected, pin it again");
  }

  // A pin is worth nothing if the module's own imports can change.
  void CheckPinnable(const LinkedModule& importer, const ImportSyntax& import,
                     const LinkedModule& module) {
    for (const ImportedName& name : importer.NamesOf(import)) {
      const std::string_view alias = linkage_.texts[name.alias];
      if (FindOp(alias) == nullptr && FindCustomOp(linkage_.ops, alias) == nullptr) continue;
      Refuse(importer.file, name.offset, ErrorCode::kImport,
             Quoted(alias) + " is the name of an op: import it with `as`");
    }
    if (!checked_.insert(&module).second) return;
    for (const ImportSyntax& inner : module.imports) {
      if (inner.hash != kNone) continue;
      RefuseImport(module, inner,
                   "This import needs a `hash`, since the module that holds it is pinned: pin " +
                       Quoted(module.file.name) + " first");
    }
  }

  uint32_t FindFunction(const LinkedModule& importer, const ImportedName& name, uint32_t imported) {
    const LinkedModule& module = linkage_.modules[imported];
    std::map<TextId, uint32_t>& functions = states_[imported].functions;
    if (functions.empty()) {
      for (uint32_t i = 0; i < module.functions.size(); ++i)
        functions[module.functions[i].name] = i;
    }
    const auto function = functions.find(name.name);
    if (function == functions.end()) {
      Refuse(
          importer.file, name.offset, ErrorCode::kImport,
          Quoted(module.file.name) + " defines no function " + Quoted(linkage_.texts[name.name]));
    }
    return module.first_function + function->second;
  }

  [[noreturn]] static void RefuseImport(const LinkedModule& importer, const ImportSyntax& import,
                                        std::string message) {
    Refuse(importer.file, import.begin, ErrorCode::kImport, std::move(message));
  }

  Linkage& linkage_;
  Resolver resolver_;
  const EntryPins entry_pins_;
  ModuleTexts unloaded_;
  std::map<std::string, uint32_t> loaded_;
  std::vector<State> states_;
  std::set<const LinkedModule*> checked_;
  uint32_t function_count_ = 0;
};

}  // namespace

Linkage::Linkage(size_t entry_bytes)
    : arena(std::min(1024 + kArenaBytesPerSourceByte * entry_bytes, kMaxFirstBlockBytes)) {}

LinkedModule& AddModule(Linkage& linkage, std::string name, std::string text) {
  linkage.source_bytes += text.size();
  if (linkage.source_bytes > kMaxSourceBytes || linkage.modules.size() > kMaxModules) {
    Refuse(ErrorCode::kLimit, "A program has at most " + std::to_string(kMaxModules) +
                                  " modules, and " + std::to_string(kMaxSourceBytes >> 20) +
                                  " MiB of source in all");
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  LinkedModule& module = linkage.modules.emplace_back();
  module.file = {std::move(name), std::move(text)};
  Parse(module, linkage.texts, linkage.arena);
  linkage.import_count += module.imports.size();
  if (linkage.import_count > kMaxImports) {
    Refuse(ErrorCode::kLimit,
           "A program has at most " + std::to_string(kMaxImports) +
               " imports, with those of its modules: name several functions in one");
  }
  return module;
}

std::unique_ptr<Linkage> LinkSources(Sources sources, EntryPins entry_pins) {
  auto linkage = std::make_unique<Linkage>(sources.entry.size());
  linkage->ops = CheckedCustomOps(std::move(sources.ops));
  Linker(*linkage, std::move(sources.modules), entry_pins).Link(std::move(sources.entry));
  return linkage;
}

std::string NameOfImport(const ModuleSyntax& importer, const ImportSyntax& import,
                         const TextTable& texts, EntryPins entry_pins) {
  Result<std::string> name = ResolveImport(importer.file.name, texts[import.specifier]);
  if (!name.ok()) Refuse(importer.file, import.begin, ErrorCode::kImport, name.failure().message);
  const bool exempt = importer.file.name.empty() && entry_pins == EntryPins::kIgnore;
  if (IsUrl(*name) && import.hash == kNone && !exempt) {
    Refuse(importer.file, import.begin, ErrorCode::kImport,
           "An import from a URL needs a `hash`, which `sandglass pin` adds");
  }
  return std::move(*name);
}

}  // namespace sandglass::safescript
