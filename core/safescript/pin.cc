#include "core/safescript/pin.h"

#include <utility>

#include "core/base/utf8.h"
#include "core/safescript/lexer.h"
#include "core/safescript/linkage.h"
#include "core/safescript/normal_form.h"
#include "core/safescript/perms.h"
#include "core/safescript/signature_builder.h"

namespace sandglass::safescript {
namespace {

// Rewrites one import of the entry.
class Pinner {
 public:
  Pinner(const Linkage& linkage, const ImportSyntax& import, std::span<const Signature> signatures,
         std::string_view hash)
      : texts_(linkage.texts),
        entry_(linkage.entry()),
        import_(import),
        signatures_(signatures.subspan(import.first_name, import.name_count)),
        hash_(hash) {}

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
      const std::string perms = PermsOf(begin);
      while (end < names.size() && PermsOf(end) == perms) ++end;
      if (begin > 0) text += crlf ? "\r\n" : "\n";
      text += "import " + NameList(names.subspan(begin, end - begin)) + " from " +
              StringLiteral(texts_[import_.specifier]) + " perms " + perms + " hash " +
              StringLiteral(hash_);
    }
    return text;
  }

  std::string PermsOf(size_t name) const {
    return WritePerms(signatures_[name], import_.perms, texts_);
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
  const std::string_view hash_;
};

}  // namespace

Result<PinnedSource> Pin(Sources sources) {
  return CatchCompileError([&] {
    PinnedSource pinned;
    if (sources.entry.starts_with(kByteOrderMark)) pinned.source = kByteOrderMark;
    const std::unique_ptr<Linkage> linkage = LinkSources(std::move(sources), EntryPins::kIgnore);
    const LinkedModule& entry = linkage->entry();
    const std::vector<Signature> signatures = BuildSignatures(*linkage, entry.imported_functions);
    std::vector<std::string> hashes(linkage->modules.size());
    size_t copied = 0;
    for (const ImportSyntax& import : entry.imports) {
      const uint32_t module = entry.imported_modules[&import - entry.imports.data()];
      std::string& hash = hashes[module];
      if (hash.empty()) hash = NormalizedHash(linkage->modules[module], linkage->texts);
      pinned.imports.push_back(Pinner(*linkage, import, signatures, hash).Rewrite());
      pinned.source.append(entry.file.text, copied, import.begin - copied);
      pinned.source += pinned.imports.back().after;
      copied = import.end;
    }
    pinned.source.append(entry.file.text, copied);
    return pinned;
  });
}

}  // namespace sandglass::safescript
