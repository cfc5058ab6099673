// TextEncoder and TextDecoder, for UTF-8.

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <string>

#include "core/base/source_text.h"
#include "core/builtins/array_buffer.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/string_case.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/number_text.h"

namespace sandglass {
namespace {

constexpr std::string_view kLabels[] = {"utf-8",         "utf8",          "unicode-1-1-utf-8",
                                        "unicode11utf8", "unicode20utf8", "x-unicode20utf8"};

class TextEncoder : public Object {
 public:
  static const ObjectClass kClass;
  void Trace(Tracer& /*tracer*/) const {}
};

class TextDecoder : public Object {
 public:
  static const ObjectClass kClass;
  void Trace(Tracer& /*tracer*/) const {}

  bool fatal;
  bool keeps_byte_order_mark;
  // The state of a stream: whether it has given any text, and the start of its next character.
  bool started;
  uint8_t pending_count;
  uint8_t pending[U8_MAX_LENGTH];
};

const ObjectClass TextEncoder::kClass = ObjectClass::Of<TextEncoder>("TextEncoder");
const ObjectClass TextDecoder::kClass = ObjectClass::Of<TextDecoder>("TextDecoder");

template <typename T>
Value GetEncoding(Vm& vm, const Arguments& args) {
  ThisAs<T>(vm, args.this_value);
  return String::FromLatin1(vm, kLabels[0]);
}

Value NewEncoder(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "TextEncoder");
  return NewInstance<TextEncoder>(vm, Intrinsic::kTextEncoder, args.new_target);
}

Value Encode(Vm& vm, const Arguments& args) {
  ThisAs<TextEncoder>(vm, args.this_value);
  String* text = args[0].IsUndefined() ? vm.empty_string() : ToString(vm, args[0]);
  return NewUint8Array(vm, Utf8Of(vm, text->View(vm)));
}

Value EncodeInto(Vm& vm, const Arguments& args) {
  ThisAs<TextEncoder>(vm, args.this_value);
  const auto* target = DynamicCast<TypedArray>(args[1]);
  if (!args[0].IsString() || target == nullptr || target->type != ElementType::kUint8) {
    ThrowTypeError(vm, "encodeInto takes a string and a Uint8Array");
  }
  const StringView text = args[0].AsString()->View(vm);
  uint32_t read = 0;
  uint32_t written = 0;
  while (read < text.length()) {
    vm.Charge(1);
    char32_t character = text.CodePointAt(read);
    if (U_IS_SURROGATE(character)) character = 0xFFFD;
    if (written + U8_LENGTH(character) > target->length) break;
    U8_APPEND_UNSAFE(target->data, written, character);
    read += U16_LENGTH(character);
  }
  Object* result = Object::New(vm);
  result->Add(vm, vm.Key("read"), Value::Integer(read));
  result->Add(vm, vm.Key("written"), Value::Integer(written));
  return result;
}

bool ReadOption(Vm& vm, Value options, std::string_view name) {
  if (options.IsNullish()) return false;
  if (!options.IsObject()) {
    ThrowTypeError(vm, "The options must be an object, not " + Describe(vm, options));
  }
  return ToBoolean(options.AsObject()->Get(vm, vm.Key(name)));
}

Value NewDecoder(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "TextDecoder");
  if (!args[0].IsUndefined()) {
    String* label = ToLowerCase(vm, ToString(vm, args[0]));
    // Only a short label is worth trimming, which cannot pause.
    constexpr size_t kMaxLabelUnits = 4096;
    const StringView units = label->View(vm);
    const StringView trimmed = units.length() <= kMaxLabelUnits ? TrimWhiteSpace(units) : units;
    if (std::ranges::none_of(kLabels,
                             [&](auto known) { return StringView::Latin1(known) == trimmed; })) {
      RefuseUnsupported("TextDecoder for " + Describe(vm, label), "only \"utf-8\" is");
    }
  }
  auto* decoder = NewInstance<TextDecoder>(vm, Intrinsic::kTextDecoder, args.new_target);
  decoder->fatal = ReadOption(vm, args[1], "fatal");
  decoder->keeps_byte_order_mark = ReadOption(vm, args[1], "ignoreBOM");
  return decoder;
}

bool IsUtf8(Vm& vm, std::span<const uint8_t> bytes) {
  for (size_t index = 0, count = 0; index < bytes.size(); ++count) {
    if (count % 16 == 0) vm.Charge(4);
    UChar32 character;
    U8_NEXT(bytes, index, bytes.size(), character);
    if (character < 0) return false;
  }
  return true;
}

// Returns `input` after what the stream had left over, and less an unfinished character that is to
// wait for more.
std::span<const uint8_t> TakeWholeCharacters(Vm& vm, TextDecoder* decoder,
                                             std::span<const uint8_t> input, bool more_follows) {
  if (decoder->pending_count > 0) {
    Bytes* joined = Bytes::New(vm, decoder->pending_count + input.size());
    MoveBytes(vm, input, std::copy_n(decoder->pending, decoder->pending_count, joined->data()));
    input = {joined->data(), joined->size()};
  }
  size_t whole = input.size();
  if (more_follows) U8_TRUNCATE_IF_INCOMPLETE(input, 0, whole);
  decoder->pending_count = input.size() - whole;
  std::ranges::copy(input.subspan(whole), decoder->pending);
  return input.first(whole);
}

Value Decode(Vm& vm, const Arguments& args) {
  auto* decoder = ThisAs<TextDecoder>(vm, args.this_value);
  const auto input = args[0].IsUndefined() ? std::span<uint8_t>() : BytesOf(args[0]);
  if (!input) {
    ThrowTypeError(vm, "decode takes an ArrayBuffer or a view such as a Uint8Array, not " +
                           Describe(vm, args[0]));
  }
  const bool more_follows = ReadOption(vm, args[1], "stream");
  const std::span<const uint8_t> bytes = TakeWholeCharacters(vm, decoder, *input, more_follows);
  const bool at_start = !decoder->started;
  if (!more_follows) decoder->started = false;
  if (decoder->fatal && !IsUtf8(vm, bytes)) {
    decoder->pending_count = 0;
    ThrowTypeError(vm, "The encoded data was not valid for encoding utf-8");
  }
  if (more_follows && !bytes.empty()) decoder->started = true;
  std::string_view text = AsChars(bytes);
  if (at_start && !decoder->keeps_byte_order_mark) text = WithoutByteOrderMark(text);
  return String::FromUtf8(vm, text);
}

template <bool TextDecoder::*kOption>
Value GetOption(Vm& vm, const Arguments& args) {
  return Value::Bool(ThisAs<TextDecoder>(vm, args.this_value)->*kOption);
}

constexpr Method kEncoderMethods[] = {{"encode", 0, &Encode}, {"encodeInto", 2, &EncodeInto}};
constexpr Getter kEncoderGetters[] = {{"encoding", &GetEncoding<TextEncoder>}};
constexpr Method kDecoderMethods[] = {{"decode", 0, &Decode}};
constexpr Getter kDecoderGetters[] = {
    {"encoding", &GetEncoding<TextDecoder>},
    {"fatal", &GetOption<&TextDecoder::fatal>},
    {"ignoreBOM", &GetOption<&TextDecoder::keeps_byte_order_mark>},
};

}  // namespace

void InstallTextCodec(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kTextEncoder,
                     .name = "TextEncoder",
                     .constructor = &NewEncoder,
                     .instance_class = &TextEncoder::kClass,
                     .tagged = true,
                     .methods = kEncoderMethods,
                     .getters = kEncoderGetters});
  realm.DefineClass({.id = Intrinsic::kTextDecoder,
                     .name = "TextDecoder",
                     .constructor = &NewDecoder,
                     .instance_class = &TextDecoder::kClass,
                     .tagged = true,
                     .methods = kDecoderMethods,
                     .getters = kDecoderGetters});
}

}  // namespace sandglass
