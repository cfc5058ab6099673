#include "core/builtins/regexp_object.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "core/builtins/regexp_matcher.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

// The cache is emptied when its code passes this size, so that what it holds, and with that the
// fuel that a program uses, never depends on the collector.
constexpr int32_t kMaxCachedBytes = 256 << 10;

// The values of ExecutionSlot::kRegExpCache.
enum CacheField { kProgramsBySource, kCachedBytes, kCacheFieldCount };

// Pays for compiling: its steps as fuel, and while it lasts, its syntax tree as memory.
class CompilerMeter final : public regexp::Meter {
 public:
  CompilerMeter(Vm& vm, size_t pattern_length)
      : vm_(vm), bytes_(kBytesPerUnit * std::min(pattern_length, regexp::kMaxPatternLength)) {
    vm.heap().Reserve(bytes_);
  }
  CompilerMeter(const CompilerMeter&) = delete;
  CompilerMeter& operator=(const CompilerMeter&) = delete;
  ~CompilerMeter() { vm_.heap().Release(bytes_); }

  void Charge(uint64_t steps) override { ChargeRegExpSteps(vm_, steps); }

 private:
  static constexpr size_t kBytesPerUnit = 128;

  Vm& vm_;
  size_t bytes_;
};

[[noreturn]] void ThrowFailure(Vm& vm, const Failure& failure, String* text) {
  const std::string message = failure.message + ", in " + Describe(vm, text);
  if (failure.code == ErrorCode::kSyntax) ThrowSyntaxError(vm, message);
  throw Abort{failure.code, message};
}

void NameGroups(Vm& vm, RegExpProgram* program) {
  const regexp::Pattern pattern = program->pattern();
  program->group_keys = ValueArray::New(vm, pattern.group_count());
  Shape* shape = Shape::Root(vm, Object::kClass, nullptr);
  for (uint32_t group = 1; group < pattern.group_count(); ++group) {
    const std::u16string name = pattern.GroupName(group);
    if (name.empty()) continue;
    vm.Charge(10);
    const PropertyKey key = vm.Key(std::span(name));
    program->group_keys->data()[group] = key.raw();
    const bool has_room = shape != nullptr && shape->count() < Shape::kMaxSharedProperties;
    shape = has_room ? shape->With(vm, key) : nullptr;
  }
  program->groups_shape = shape;
}

RegExpProgram* CompileProgram(Vm& vm, String* source, regexp::Flags flags) {
  const std::span<const char16_t> units = Utf16Of(vm, source->View(vm));
  CompilerMeter meter(vm, units.size());
  const Result<regexp::Compiled> compiled =
      regexp::Compile({units.data(), units.size()}, flags, &meter);
  if (!compiled.ok()) ThrowFailure(vm, compiled.failure(), source);

  auto* program = static_cast<RegExpProgram*>(
      Object::Allocate(vm, Shape::Root(vm, RegExpProgram::kClass, nullptr)));
  program->source = source;
  program->flags = flags;
  program->code = Bytes::New(vm, compiled->code.size() * sizeof(uint32_t));
  std::memcpy(program->code->data(), compiled->code.data(), program->code->size());
  if (program->pattern().has_named_groups()) NameGroups(vm, program);
  return program;
}

RegExpProgram* CachedPrograms(Vm& vm, PropertyKey source) {
  const Value cache = vm.slot(ExecutionSlot::kRegExpCache);
  if (cache.IsUndefined()) return nullptr;
  Object* programs = cache.AsPointer<ValueArray>()->data()[kProgramsBySource].AsObject();
  const std::optional<Property> entry = programs->GetOwnProperty(vm, source);
  return entry ? entry->value.AsPointer<RegExpProgram>() : nullptr;
}

void AddToCache(Vm& vm, PropertyKey source, RegExpProgram* program) {
  Value& slot = vm.slot(ExecutionSlot::kRegExpCache);
  if (slot.IsUndefined() ||
      slot.AsPointer<ValueArray>()->data()[kCachedBytes].AsInt() > kMaxCachedBytes) {
    const Value fields[] = {Object::NewWithPrototype(vm, nullptr), Value::Int(0)};
    slot = Value::Internal(ValueArray::New(vm, kCacheFieldCount, fields));
  }
  Value* cache = slot.AsPointer<ValueArray>()->data();
  program->next_with_same_source = CachedPrograms(vm, source);
  cache[kProgramsBySource].AsObject()->Define(vm, source, program);
  cache[kCachedBytes] = Value::Integer(cache[kCachedBytes].AsInt() + program->code->extent);
}

std::string_view EscapeOfLineTerminator(char16_t unit) {
  switch (unit) {
    case '\n':
      return "n";
    case '\r':
      return "r";
    case 0x2028:
      return "u2028";
    case 0x2029:
      return "u2029";
    default:
      return {};
  }
}

}  // namespace

const ObjectClass RegExpProgram::kClass = ObjectClass::Of<RegExpProgram>("RegExp program");
const ObjectClass RegExpObject::kClass = ObjectClass::Of<RegExpObject>("RegExp");

RegExpProgram* RegExpProgram::For(Vm& vm, String* source, regexp::Flags flags) {
  const PropertyKey key = ToPropertyKey(vm, source);
  for (auto* cached = CachedPrograms(vm, key); cached; cached = cached->next_with_same_source) {
    if (cached->flags == flags) return cached;
  }
  RegExpProgram* program = CompileProgram(vm, source, flags);
  AddToCache(vm, key, program);
  return program;
}

String* RegExpProgram::EscapedSource(Vm& vm) const {
  if (source->length() == 0) return String::FromLatin1(vm, "(?:)");
  StringBuilder text(vm);
  bool escaped = false;
  bool in_class = false;
  ForEachUnit(vm, source->View(vm), [&](char16_t unit) {
    const std::string_view line_escape = EscapeOfLineTerminator(unit);
    if (!escaped && (!line_escape.empty() || (unit == '/' && !in_class))) text.AppendUnit('\\');
    if (line_escape.empty()) text.AppendUnit(unit);
    if (!line_escape.empty()) text.AppendLatin1(line_escape);
    if (!escaped && (unit == '[' || unit == ']')) in_class = unit == '[';
    escaped = !escaped && unit == '\\';
  });
  return text.Finish();
}

void RegExpProgram::Trace(Tracer& tracer) const {
  tracer.Visit(source);
  tracer.Visit(code);
  tracer.Visit(group_keys);
  tracer.Visit(groups_shape);
  tracer.Visit(next_with_same_source);
}

RegExpObject* RegExpObject::New(Vm& vm, String* source, regexp::Flags flags) {
  return New(vm, RegExpProgram::For(vm, source, flags));
}

RegExpObject* RegExpObject::New(Vm& vm, RegExpProgram* program, Shape* shape) {
  if (shape == nullptr) shape = vm.realm().shape(KnownShape::kRegExpInstance);
  auto* object = static_cast<RegExpObject*>(Object::Allocate(vm, shape));
  object->program = program;
  object->slots()[0] = Value::Int(0);
  return object;
}

String* RegExpObject::ToLiteral(Vm& vm) const {
  return FormatRegExp(vm, program->EscapedSource(vm), FormatRegExpFlags(vm, program->flags));
}

void RegExpObject::Trace(Tracer& tracer) const {
  tracer.Visit(program);
}

regexp::Flags ParseRegExpFlags(Vm& vm, String* letters) {
  const Result<regexp::Flags> flags = regexp::ParseFlags(AsChars(Utf8Of(vm, letters->View(vm))));
  if (!flags.ok()) ThrowFailure(vm, flags.failure(), letters);
  return *flags;
}

String* FormatRegExpFlags(Vm& vm, regexp::Flags flags) {
  StringBuilder letters(vm);
  for (size_t bit = 0; bit < regexp::kFlagLetters.size(); ++bit) {
    if (flags >> bit & 1) letters.AppendUnit(regexp::kFlagLetters[bit]);
  }
  return letters.Finish();
}

String* FormatRegExp(Vm& vm, String* source, String* letters) {
  StringBuilder text(vm);
  for (String* part : {source, letters}) {
    text.AppendUnit('/');
    text.Append(part);
  }
  return text.Finish();
}

}  // namespace sandglass
