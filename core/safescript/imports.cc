#include "core/safescript/imports.h"

#include "core/safescript/inference.h"
#include "core/safescript/linkage.h"
#include "core/safescript/module_names.h"
#include "core/safescript/normal_form.h"
#include "core/safescript/resolver.h"

namespace sandglass::safescript {
namespace {

ImportedModule Describe(const Linkage& linkage, const LinkedModule& importer,
                        const ImportSyntax& import, EntryPins entry_pins) {
  ImportedModule module{.name = NameOfImport(importer, import, linkage.texts, entry_pins)};
  module.is_url = IsUrl(module.name);
  if (import.hash != kNone) module.hash = linkage.texts[import.hash];
  return module;
}

}  // namespace

Result<ModuleTexts> LoadModules(std::string_view entry, const ModuleLoader& load,
                                UnpinnedUrls unpinned) {
  const EntryPins entry_pins =
      unpinned == UnpinnedUrls::kLoad ? EntryPins::kIgnore : EntryPins::kVerify;
  return CatchCompileError([&] {
    Linkage linkage(entry.size());
    AddModule(linkage, "", std::string(entry));
    ModuleTexts texts;
    for (size_t next = 0; next < linkage.modules.size(); ++next) {
      const LinkedModule& importer = linkage.modules[next];
      for (const ImportSyntax& import : importer.imports) {
        const ImportedModule module = Describe(linkage, importer, import, entry_pins);
        if (texts.contains(module.name)) continue;
        const Result<std::string> text = load(module);
        if (!text.ok())
          Refuse(importer.file, import.begin, ErrorCode::kImport, text.failure().message);
        texts.emplace(module.name, *text);
        AddModule(linkage, module.name, *text);
      }
    }
    return texts;
  });
}

Result<std::string> HashModule(std::string_view source) {
  return CatchCompileError([&] {
    Linkage linkage(source.size());
    LinkedModule& module = AddModule(linkage, "", std::string(source));
    Resolver(linkage.texts, linkage.arena).Resolve(module);
    InferTypes(module, linkage.texts, linkage.arena);
    return NormalizedHash(module, linkage.texts);
  });
}

}  // namespace sandglass::safescript
