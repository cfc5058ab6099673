#include "core/builtins/url.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/text_units.h"
#include "core/builtins/url_record.h"
#include "core/builtins/url_search_params.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

// A URL is parsed outside the heap and without a pause, so its size is capped.
constexpr size_t kMaxUrlBytes = 1 << 17;
constexpr uint64_t kFuelToParse = 60;
constexpr uint64_t kFuelToLoad = 15;

using Part = std::string UrlRecord::*;
constexpr Part kParts[] = {&UrlRecord::protocol, &UrlRecord::username, &UrlRecord::password,
                           &UrlRecord::hostname, &UrlRecord::port,     &UrlRecord::pathname,
                           &UrlRecord::search,   &UrlRecord::hash};

constexpr size_t IndexOf(Part part) {
  return std::ranges::find(kParts, part) - kParts;
}

void CheckSize(size_t bytes) {
  if (bytes <= kMaxUrlBytes) return;
  throw Abort{ErrorCode::kLimit,
              "A URL may have at most " + std::to_string(kMaxUrlBytes) + " bytes"};
}

// Pays for parsing the result.
std::string_view ToInput(Vm& vm, Value value) {
  const std::string_view bytes = AsChars(Utf8Of(vm, ToString(vm, value)->View(vm)));
  CheckSize(bytes.size());
  vm.Charge(kFuelToParse + bytes.size());
  return bytes;
}

// A UrlRecord in the heap.
class Url : public Object {
 public:
  static const ObjectClass kClass;

  // The receiver, brought up to date with its searchParams.
  static Url* This(Vm& vm, const Arguments& args) {
    Url* url = ThisAs<Url>(vm, args.this_value);
    if (String* query = url->EditedQuery(vm)) {
      url->parts_[IndexOf(&UrlRecord::search)] = query;
      url->params_->edited = false;
    }
    return url;
  }

  // Null unless its searchParams have changed since it was brought up to date.
  String* EditedQuery(Vm& vm) const {
    if (params_ == nullptr || !params_->edited) return nullptr;
    String* query = params_->Serialize(vm);
    if (query->length() > 0) query = String::Concat(vm, String::FromUnit(vm, '?'), query);
    CheckSize(query->length());
    return query;
  }

  String* part(size_t index) const { return parts_[index]; }

  UrlRecord Load(Vm& vm) const {
    UrlRecord record{.has_host = has_host_};
    vm.Charge(kFuelToLoad);
    for (size_t i = 0; i < std::size(kParts); ++i) record.*kParts[i] = parts_[i]->ToUtf8(vm);
    return record;
  }

  void Store(Vm& vm, const UrlRecord& record) {
    has_host_ = record.has_host;
    for (size_t i = 0; i < std::size(kParts); ++i) {
      CheckSize((record.*kParts[i]).size());
      parts_[i] = String::FromLatin1(vm, record.*kParts[i]);
    }
  }

  void ReloadParams(Vm& vm) {
    if (params_ == nullptr) return;
    params_->Parse(vm, parts_[IndexOf(&UrlRecord::search)]);
  }

  UrlSearchParams* Params(Vm& vm) {
    if (params_ == nullptr) {
      params_ = UrlSearchParams::New(vm);
      ReloadParams(vm);
    }
    return params_;
  }

  void Trace(Tracer& tracer) const {
    for (const String* part : parts_) tracer.Visit(part);
    tracer.Visit(params_);
  }

 private:
  String* parts_[std::size(kParts)];
  UrlSearchParams* params_;  // Null until a script asks for it.
  bool has_host_;
};

const ObjectClass Url::kClass = ObjectClass::Of<Url>("URL");

std::optional<UrlRecord> ParseArguments(Vm& vm, const Arguments& args) {
  if (args.size() == 0) ThrowTypeError(vm, "A URL must be given");
  const std::string_view text = ToInput(vm, args[0]);
  if (args[1].IsUndefined()) return UrlRecord::Parse(text, nullptr);
  const std::optional<UrlRecord> base = UrlRecord::Parse(ToInput(vm, args[1]), nullptr);
  return base ? UrlRecord::Parse(text, &*base) : std::nullopt;
}

ErrorObject* NewInvalidUrlError(Vm& vm, Value input) {
  ErrorObject* error = ErrorObject::New(vm, Intrinsic::kTypeError, "Invalid URL");
  error->Add(vm, vm.Key("code"), String::FromLatin1(vm, "ERR_INVALID_URL"));
  error->Add(vm, vm.names().input, input);
  return error;
}

Url* NewUrl(Vm& vm, const UrlRecord& record, Value new_target = {}) {
  Url* url = NewInstance<Url>(vm, Intrinsic::kUrl, new_target);
  url->Store(vm, record);
  return url;
}

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "URL");
  const std::optional<UrlRecord> record = ParseArguments(vm, args);
  if (!record) return Raise(vm, NewInvalidUrlError(vm, args[0]));
  return NewUrl(vm, *record, args.new_target);
}

Value CanParse(Vm& vm, const Arguments& args) {
  return Value::Bool(ParseArguments(vm, args).has_value());
}

Value Parse(Vm& vm, const Arguments& args) {
  const std::optional<UrlRecord> record = ParseArguments(vm, args);
  return record ? NewUrl(vm, *record) : Value::Null();
}

template <Part kPart>
Value GetPart(Vm& vm, const Arguments& args) {
  constexpr size_t kIndex = IndexOf(kPart);
  constexpr bool kHasMark = kPart == &UrlRecord::search || kPart == &UrlRecord::hash;
  String* part = Url::This(vm, args)->part(kIndex);
  return kHasMark && part->length() == 1 ? vm.empty_string() : part;
}

template <std::string (UrlRecord::*kFormat)() const>
Value GetFormatted(Vm& vm, const Arguments& args) {
  const UrlRecord record = Url::This(vm, args)->Load(vm);
  if (kFormat == &UrlRecord::Origin && !record.has_host) vm.Charge(record.pathname.size());
  return String::FromLatin1(vm, (record.*kFormat)());
}

template <void (UrlRecord::*kSet)(std::string_view)>
Value SetPart(Vm& vm, const Arguments& args) {
  const std::string_view text = ToInput(vm, args[0]);
  Url* url = Url::This(vm, args);
  UrlRecord record = url->Load(vm);
  (record.*kSet)(text);
  url->Store(vm, record);
  if (kSet == &UrlRecord::SetSearch) url->ReloadParams(vm);
  return {};
}

Value SetHref(Vm& vm, const Arguments& args) {
  const std::optional<UrlRecord> record = UrlRecord::Parse(ToInput(vm, args[0]), nullptr);
  Url* url = Url::This(vm, args);
  if (!record) Throw(vm, NewInvalidUrlError(vm, args[0]));
  url->Store(vm, *record);
  url->ReloadParams(vm);
  return {};
}

Value GetSearchParams(Vm& vm, const Arguments& args) {
  return ThisAs<Url>(vm, args.this_value)->Params(vm);
}

constexpr Native kGetHref = &GetFormatted<&UrlRecord::Serialize>;

constexpr Getter kGetters[] = {
    {"href", kGetHref, &SetHref},
    {"origin", &GetFormatted<&UrlRecord::Origin>},
    {"protocol", &GetPart<&UrlRecord::protocol>, &SetPart<&UrlRecord::SetProtocol>},
    {"username", &GetPart<&UrlRecord::username>, &SetPart<&UrlRecord::SetUsername>},
    {"password", &GetPart<&UrlRecord::password>, &SetPart<&UrlRecord::SetPassword>},
    {"host", &GetFormatted<&UrlRecord::HostAndPort>, &SetPart<&UrlRecord::SetHost>},
    {"hostname", &GetPart<&UrlRecord::hostname>, &SetPart<&UrlRecord::SetHostname>},
    {"port", &GetPart<&UrlRecord::port>, &SetPart<&UrlRecord::SetPort>},
    {"pathname", &GetPart<&UrlRecord::pathname>, &SetPart<&UrlRecord::SetPathname>},
    {"search", &GetPart<&UrlRecord::search>, &SetPart<&UrlRecord::SetSearch>},
    {"searchParams", &GetSearchParams},
    {"hash", &GetPart<&UrlRecord::hash>, &SetPart<&UrlRecord::SetHash>},
};
constexpr Method kMethods[] = {{"toString", 0, kGetHref}, {"toJSON", 0, kGetHref}};
constexpr Method kStatics[] = {{"canParse", 1, &CanParse}, {"parse", 1, &Parse}};

}  // namespace

String* HrefOf(Vm& vm, Object* object) {
  const Url* url = object->As<Url>();
  if (url == nullptr) return nullptr;
  String* query = url->EditedQuery(vm);
  UrlRecord record = url->Load(vm);
  if (query != nullptr) record.search = query->ToUtf8(vm);
  return String::FromLatin1(vm, record.Serialize());
}

void InstallUrl(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kUrl,
                     .name = "URL",
                     .constructor = &Constructor,
                     .length = 1,
                     .instance_class = &Url::kClass,
                     .tagged = true,
                     .methods = kMethods,
                     .getters = kGetters,
                     .statics = kStatics});
}

}  // namespace sandglass
