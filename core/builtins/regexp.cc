// The RegExp constructor, and the members of its prototype that are named by strings.

#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/regexp_methods.h"
#include "core/builtins/text_units.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

Shape* WithLastIndex(Vm& vm, Shape* root) {
  return root->With(vm, vm.names().last_index, kWritable);
}

Value Constructor(Vm& vm, const Arguments& args) {
  Value source = args[0];
  Value letters = args[1];
  const bool is_regexp = IsRegExp(vm, source);
  if (args.new_target.IsUndefined() && is_regexp && letters.IsUndefined() &&
      source.AsObject()->Get(vm, vm.names().constructor) == Value(args.callee)) {
    return source;
  }
  regexp::Flags flags = 0;
  if (const auto* original = DynamicCast<RegExpObject>(source)) {
    source = original->program->source;
    flags = original->program->flags;
  } else if (is_regexp) {
    source = args[0].AsObject()->Get(vm, vm.names().source);
    if (letters.IsUndefined()) letters = args[0].AsObject()->Get(vm, vm.names().flags);
  }
  Shape* root = InstanceShape(vm, Intrinsic::kRegExp, args.new_target);
  const bool is_usual = root == vm.realm()[Intrinsic::kRegExp].instance_shape;
  String* text = source.IsUndefined() ? vm.empty_string() : ToString(vm, source);
  if (!letters.IsUndefined()) flags = ParseRegExpFlags(vm, ToString(vm, letters));
  RegExpProgram* program = RegExpProgram::For(vm, text, flags);
  return RegExpObject::New(vm, program, is_usual ? nullptr : WithLastIndex(vm, root));
}

Value BuiltInExec(Vm& vm, RegExpObject* regexp, String* text) {
  RegExpMatcher matcher(vm, regexp->program, text);
  return FindNext(vm, regexp, matcher) ? matcher.ToArray() : Value::Null();
}

Value Exec(Vm& vm, const Arguments& args) {
  auto* regexp = ThisAs<RegExpObject>(vm, args.this_value);
  return BuiltInExec(vm, regexp, ToString(vm, args[0]));
}

Value Test(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  String* text = ToString(vm, args[0]);
  RegExpObject* regexp = AsUnmodifiedRegExp(vm, object);
  if (regexp == nullptr) return Value::Bool(!RegExpExec(vm, object, text).IsNull());
  RegExpMatcher matcher(vm, regexp->program, text);
  return Value::Bool(FindNext(vm, regexp, matcher));
}

Value ToText(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  String* source = ToString(vm, object->Get(vm, vm.names().source));
  return FormatRegExp(vm, source, ToString(vm, object->Get(vm, vm.names().flags)));
}

// Null for RegExp.prototype itself, whose getters answer without being a RegExp.
const RegExpProgram* ThisProgram(Vm& vm, const Arguments& args) {
  if (args.this_value == Value(vm.realm()[Intrinsic::kRegExp].prototype)) return nullptr;
  return ThisAs<RegExpObject>(vm, args.this_value)->program;
}

Value GetSource(Vm& vm, const Arguments& args) {
  const RegExpProgram* program = ThisProgram(vm, args);
  return program != nullptr ? program->EscapedSource(vm) : String::FromLatin1(vm, "(?:)");
}

template <regexp::Flags kFlag>
Value GetFlag(Vm& vm, const Arguments& args) {
  const RegExpProgram* program = ThisProgram(vm, args);
  return program != nullptr ? Value::Bool(program->flags & kFlag) : Value();
}

constexpr std::string_view kLettersOfFlagGetters = "dgimsuvy";
constexpr Getter kFlagGetters[] = {
    {"hasIndices", &GetFlag<regexp::kHasIndices>},
    {"global", &GetFlag<regexp::kGlobal>},
    {"ignoreCase", &GetFlag<regexp::kIgnoreCase>},
    {"multiline", &GetFlag<regexp::kMultiline>},
    {"dotAll", &GetFlag<regexp::kDotAll>},
    {"unicode", &GetFlag<regexp::kUnicode>},
    {"unicodeSets", &GetFlag<0>},
    {"sticky", &GetFlag<regexp::kSticky>},
};

Value GetFlags(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  if (const RegExpObject* regexp = AsUnmodifiedRegExp(vm, object)) {
    return FormatRegExpFlags(vm, regexp->program->flags);
  }
  StringBuilder letters(vm);
  for (size_t i = 0; i < std::size(kFlagGetters); ++i) {
    vm.Charge(4);
    if (ToBoolean(object->Get(vm, vm.Key(kFlagGetters[i].name)))) {
      letters.AppendUnit(kLettersOfFlagGetters[i]);
    }
  }
  return letters.Finish();
}

// Reading one of these as undefined would give a wrong answer in silence.
constexpr std::string_view kLegacyStatics[] = {
    "$1", "$2", "$3", "$4", "$5",    "$6",        "$7",        "$8",          "$9",          "$_",
    "$&", "$+", "$`", "$'", "input", "lastMatch", "lastParen", "leftContext", "rightContext"};

Value RefuseLegacyStatic(Vm& /*vm*/, const Arguments& /*args*/) {
  RefuseUnsupported("RegExp.$1 and its like", "keep the result of exec or match, and read that");
}

constexpr Method kMethods[] = {
    {"exec", 1, &Exec},
    {"test", 1, &Test},
    {"toString", 0, &ToText},
    {"@@match", 1, &RegExpMatch},
    {"@@matchAll", 1, &RegExpMatchAll},
    {"@@replace", 2, &RegExpReplace},
    {"@@search", 1, &RegExpSearch},
    {"@@split", 2, &RegExpSplit},
};

constexpr Getter kGetters[] = {{"flags", &GetFlags}, {"source", &GetSource}};

}  // namespace

bool IsRegExp(Vm& vm, Value value) {
  if (!value.IsObject()) return false;
  const Value matcher = value.AsObject()->Get(vm, vm.symbols().match);
  return matcher.IsUndefined() ? DynamicCast<RegExpObject>(value) != nullptr : ToBoolean(matcher);
}

Object* ThisRegExpLike(Vm& vm, const Arguments& args) {
  if (!args.this_value.IsObject()) ThrowWrongReceiver(vm, "RegExp", args.this_value);
  return args.this_value.AsObject();
}

regexp::Flags FlagsMentionedIn(Vm& vm, String* letters) {
  regexp::Flags flags = 0;
  ForEachUnit(vm, letters->View(vm), [&](char16_t letter) {
    if (letter >= 0x80) return;
    const size_t bit = regexp::kFlagLetters.find(letter == 'v' ? 'u' : static_cast<char>(letter));
    if (bit != std::string_view::npos) flags |= 1 << bit;
  });
  return flags;
}

regexp::Flags ReadFlags(Vm& vm, Object* regexp) {
  return FlagsMentionedIn(vm, ToString(vm, regexp->Get(vm, vm.names().flags)));
}

Value GetLastIndex(Vm& vm, Object* regexp) {
  if (AsUnmodifiedRegExp(vm, regexp) != nullptr) return regexp->slots()[0];
  return regexp->Get(vm, vm.names().last_index);
}

void SetLastIndex(Vm& vm, Object* regexp, Value index) {
  if (AsUnmodifiedRegExp(vm, regexp) != nullptr) {
    regexp->slots()[0] = index;
  } else {
    regexp->Set(vm, vm.names().last_index, index);
  }
}

bool FindNext(Vm& vm, RegExpObject* regexp, RegExpMatcher& matcher) {
  const uint64_t last_index = ToLength(vm, GetLastIndex(vm, regexp));
  if (!(regexp->program->flags & (regexp::kGlobal | regexp::kSticky))) return matcher.Find(0);
  const bool found = matcher.Find(last_index);
  SetLastIndex(vm, regexp, Value::Int(found ? static_cast<int32_t>(matcher.end()) : 0));
  return found;
}

Value RegExpExec(Vm& vm, Object* regexp, String* text) {
  if (RegExpObject* unmodified = AsUnmodifiedRegExp(vm, regexp)) {
    return BuiltInExec(vm, unmodified, text);
  }
  vm.Charge(8);
  const Value exec = regexp->Get(vm, vm.names().exec);
  if (!IsCallable(exec)) return BuiltInExec(vm, ThisAs<RegExpObject>(vm, regexp), text);
  const Value result = Call(vm, exec, regexp, {text});
  if (!result.IsObject() && !result.IsNull()) {
    ThrowTypeError(vm, "exec must return an object or null, not " + Describe(vm, result));
  }
  return result;
}

void InstallRegExp(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kRegExp,
                     .name = "RegExp",
                     .constructor = &Constructor,
                     .length = 2,
                     .instance_class = &RegExpObject::kClass,
                     .species = true,
                     .methods = kMethods,
                     .getters = kGetters});
  realm.AddGetters(realm.prototype(Intrinsic::kRegExp), kFlagGetters);
  for (const std::string_view name : kLegacyStatics) {
    const Getter refusal[] = {{name, &RefuseLegacyStatic}};
    realm.AddGetters(realm.constructor(Intrinsic::kRegExp), refusal);
  }

  Vm& vm = realm.vm();
  realm.SetShape(KnownShape::kRegExpInstance,
                 WithLastIndex(vm, vm.realm()[Intrinsic::kRegExp].instance_shape));
  Shape* match = vm.realm()[Intrinsic::kArray].instance_shape;
  for (const PropertyKey key : {vm.names().index, vm.names().input, vm.names().groups}) {
    match = match->With(vm, key);
  }
  realm.SetShape(KnownShape::kRegExpMatch, match);
}

}  // namespace sandglass
