#include "core/safescript/imports.h"

#include <utility>

#include "core/base/utf8.h"
#include "core/safescript/inference.h"
#include "core/safescript/lexer.h"
#include "core/safescript/linkage.h"
#include "core/safescript/module_names.h"
#include "core/safescript/normal_form.h"
#include "core/safescript/perms.h"
#include "core/safescript/resolver.h"
#include "core/safescript/signature_builder.h"

namespace sandglass::safescript {
namespace {

ImportedModule Describe(const Linkage& linkage, const LinkedModule& importer,
                        const ImportSyntax& import, EntryPins entry_pins) {
  ImportedModule module{.name = NameOfImport(importer, import, linkage.texts, entry_pins)};
  module.is_url = IsUrl(module.name);
  if (import.hash != kNone) module.hash = linkage.texts[import.hash];
  return module;
}

// Rewrites one import of the entry.
class Pinner {
 public:
  Pinner(const Linkage& linkage, const ImportSyntax& import, std::span<const Signature> signatures)
      : texts_(linkage.texts),
        entry_(linkage.entry()),
        import_(import),
        signatures_(signatures.subspan(import.first_name, import.name_count)),
        hash_(NormalizedHash(
            linkage.modules[entry_.imported_modules[&import - entry_.imports.data()]], texts_)) {}

  PinnedImport Rewrite() const {
    PinnedImport pinned{
        .specifier = std::string(texts_[import_.specifier]),
        .before = entry_.file.text.substr(import_.begin, import_.end - import_.begin)};
    pinned.after = IsRight() ? pinned.before : Declarations();
    return pinned;
  }

 private:
  bool IsRight() const {
    if (import_.perms == nullptr || import_.hash == kNone) return false;
    for (const Signature& signature : signatures_) {
      if (!PermsHold(*import_.perms, texts_, signature)) return false;
    }
    return texts_[import_.hash] == hash_;
  }

  // Neighbours with the same perms stay together.
  std::string Declarations() const {
    const std::span<const ImportedName> names = entry_.NamesOf(import_);
    const bool crlf = entry_.file.text.find("\r\n") != std::string::npos;
    std::string text;
    for (size_t begin = 0, end = 0; begin < names.size(); begin = end) {
      const std::string perms = WritePerms(signatures_[begin]);
      while (end < names.size() && WritePerms(signatures_[end]) == perms) ++end;
      if (begin > 0) text += crlf ? "\r\n" : "\n";
      text += "import " + NameList(names.subspan(begin, end - begin)) + " from " +
              StringLiteral(texts_[import_.specifier]) + " perms " + perms + " hash " +
              StringLiteral(hash_);
    }
    return text;
  }

  std::string NameList(std::span<const ImportedName> names) const {
    std::string list;
    for (const ImportedName& name : names) {
      list.append(list.empty() ? "" : ", ").append(texts_[name.name]);
      if (name.alias != name.name) return list.append(" as ").append(texts_[name.alias]);
    }
    const std::string_view written = std::string_view(entry_.file.text).substr(import_.begin);
    const bool braced = written.find('{') < entry_.NamesOf(import_)[0].offset - import_.begin;
    return braced ? "{ " + list + " }" : list;
  }

  const TextTable& texts_;
  const LinkedModule& entry_;
  const ImportSyntax& import_;
  const std::span<const Signature> signatures_;
  const std::string hash_;
};

}  // namespace

Result<std::vector<ImportedModule>> ListImports(std::string_view name, std::string_view source) {
  return CatchCompileError([&] {
    Linkage linkage(source.size());
    const LinkedModule& module = AddModule(linkage, std::string(name), std::string(source));
    std::vector<ImportedModule> imports;
    for (const ImportSyntax& import : module.imports) {
      imports.push_back(Describe(linkage, module, import, EntryPins::kIgnore));
    }
    return imports;
  });
}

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

Result<PinnedSource> Pin(Sources sources) {
  return CatchCompileError([&] {
    PinnedSource pinned;
    if (sources.entry.starts_with(kByteOrderMark)) pinned.source = kByteOrderMark;
    const std::unique_ptr<Linkage> linkage = LinkSources(std::move(sources), EntryPins::kIgnore);
    const LinkedModule& entry = linkage->entry();
    const std::vector<Signature> signatures = BuildSignatures(*linkage, entry.imported_functions);
    size_t copied = 0;
    for (const ImportSyntax& import : entry.imports) {
      pinned.imports.push_back(Pinner(*linkage, import, signatures).Rewrite());
      pinned.source.append(entry.file.text, copied, import.begin - copied);
      pinned.source += pinned.imports.back().after;
      copied = import.end;
    }
    pinned.source.append(entry.file.text, copied);
    return pinned;
  });
}

}  // namespace sandglass::safescript
