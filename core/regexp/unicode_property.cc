#include "core/regexp/unicode_property.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>

#include <algorithm>

namespace sandglass::regexp {
namespace {

using Kind = UnicodeProperty::Kind;

// ICU knows more binary properties than ECMAScript allows.
constexpr UProperty kBinaryProperties[] = {
    UCHAR_ALPHABETIC,
    UCHAR_ASCII_HEX_DIGIT,
    UCHAR_BIDI_CONTROL,
    UCHAR_BIDI_MIRRORED,
    UCHAR_CASE_IGNORABLE,
    UCHAR_CASED,
    UCHAR_CHANGES_WHEN_CASEFOLDED,
    UCHAR_CHANGES_WHEN_CASEMAPPED,
    UCHAR_CHANGES_WHEN_LOWERCASED,
    UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED,
    UCHAR_CHANGES_WHEN_TITLECASED,
    UCHAR_CHANGES_WHEN_UPPERCASED,
    UCHAR_DASH,
    UCHAR_DEFAULT_IGNORABLE_CODE_POINT,
    UCHAR_DEPRECATED,
    UCHAR_DIACRITIC,
    UCHAR_EMOJI,
    UCHAR_EMOJI_COMPONENT,
    UCHAR_EMOJI_MODIFIER,
    UCHAR_EMOJI_MODIFIER_BASE,
    UCHAR_EMOJI_PRESENTATION,
    UCHAR_EXTENDED_PICTOGRAPHIC,
    UCHAR_EXTENDER,
    UCHAR_GRAPHEME_BASE,
    UCHAR_GRAPHEME_EXTEND,
    UCHAR_HEX_DIGIT,
    UCHAR_ID_CONTINUE,
    UCHAR_ID_START,
    UCHAR_IDEOGRAPHIC,
    UCHAR_IDS_BINARY_OPERATOR,
    UCHAR_IDS_TRINARY_OPERATOR,
    UCHAR_JOIN_CONTROL,
    UCHAR_LOGICAL_ORDER_EXCEPTION,
    UCHAR_LOWERCASE,
    UCHAR_MATH,
    UCHAR_NONCHARACTER_CODE_POINT,
    UCHAR_PATTERN_SYNTAX,
    UCHAR_PATTERN_WHITE_SPACE,
    UCHAR_QUOTATION_MARK,
    UCHAR_RADICAL,
    UCHAR_REGIONAL_INDICATOR,
    UCHAR_S_TERM,
    UCHAR_SOFT_DOTTED,
    UCHAR_TERMINAL_PUNCTUATION,
    UCHAR_UNIFIED_IDEOGRAPH,
    UCHAR_UPPERCASE,
    UCHAR_VARIATION_SELECTOR,
    UCHAR_WHITE_SPACE,
    UCHAR_XID_CONTINUE,
    UCHAR_XID_START,
};

// ICU's look-ups ignore case and punctuation, so each result is checked against its aliases.
template <typename AliasOf>
bool IsAlias(const std::string& name, AliasOf alias_of) {
  for (int choice = U_SHORT_PROPERTY_NAME;; ++choice) {
    const char* alias = alias_of(static_cast<UPropertyNameChoice>(choice));
    if (alias != nullptr && name == alias) return true;
    if (alias == nullptr && choice != U_SHORT_PROPERTY_NAME) return false;
  }
}

std::optional<UnicodeProperty> FindValue(Kind kind, UProperty property, const std::string& name) {
  const int32_t value = u_getPropertyValueEnum(property, name.c_str());
  const auto alias_of = [&](auto choice) {
    return u_getPropertyValueName(property, value, choice);
  };
  if (value == UCHAR_INVALID_CODE || !IsAlias(name, alias_of)) return std::nullopt;
  return UnicodeProperty{kind, static_cast<uint32_t>(value)};
}

std::optional<UnicodeProperty> FindCategories(const std::string& name) {
  return FindValue(Kind::kCategories, UCHAR_GENERAL_CATEGORY_MASK, name);
}

// ICU also names scripts, such as Jpan, to which Unicode assigns no character.
std::optional<UnicodeProperty> FindScript(Kind kind, const std::string& name) {
  const std::optional<UnicodeProperty> found = FindValue(kind, UCHAR_SCRIPT, name);
  if (!found) return std::nullopt;
  const auto script = static_cast<UScriptCode>(found->value);
  UErrorCode status = U_ZERO_ERROR;
  char16_t sample[2] = {};
  const int32_t length = uscript_getSampleString(script, sample, 2, &status);
  const UChar32 character = length == 2 ? U16_GET_SUPPLEMENTARY(sample[0], sample[1]) : sample[0];
  if (length == 0 || uscript_getScript(character, &status) != script) return std::nullopt;
  return found;
}

std::optional<UnicodeProperty> FindBinary(const std::string& name) {
  if (name == "Any") return UnicodeProperty{Kind::kBelow, UCHAR_MAX_VALUE + 1};
  if (name == "ASCII") return UnicodeProperty{Kind::kBelow, 0x80};
  if (name == "Assigned") return UnicodeProperty{Kind::kCategories, ~U_GC_CN_MASK};
  const UProperty property = u_getPropertyEnum(name.c_str());
  if (std::ranges::find(kBinaryProperties, property) == std::end(kBinaryProperties) ||
      !IsAlias(name, [&](auto choice) { return u_getPropertyName(property, choice); })) {
    return std::nullopt;
  }
  return UnicodeProperty{Kind::kBinary, static_cast<uint32_t>(property)};
}

bool HasProperty(Kind kind, uint32_t value, UChar32 character) {
  switch (kind) {
    case Kind::kBelow:
      return static_cast<uint32_t>(character) < value;
    case Kind::kBinary:
      return u_hasBinaryProperty(character, static_cast<UProperty>(value));
    case Kind::kCategories:
      return (U_GET_GC_MASK(character) & value) != 0;
    case Kind::kScript:
      return static_cast<uint32_t>(u_getIntPropertyValue(character, UCHAR_SCRIPT)) == value;
    case Kind::kScriptExtensions:
      return uscript_hasScript(character, static_cast<UScriptCode>(value));
  }
  return false;
}

}  // namespace

std::optional<UnicodeProperty> UnicodeProperty::Find(const std::string& expression) {
  const size_t equals = expression.find('=');
  if (equals == std::string::npos) {
    const std::optional<UnicodeProperty> categories = FindCategories(expression);
    return categories ? categories : FindBinary(expression);
  }
  const std::string name = expression.substr(0, equals);
  const std::string value = expression.substr(equals + 1);
  if (name == "General_Category" || name == "gc") return FindCategories(value);
  if (name == "Script" || name == "sc") return FindScript(Kind::kScript, value);
  if (name == "Script_Extensions" || name == "scx") {
    return FindScript(Kind::kScriptExtensions, value);
  }
  return std::nullopt;
}

bool UnicodeProperty::Contains(char32_t character) const {
  return HasProperty(kind, value, static_cast<UChar32>(character)) != static_cast<bool>(negated);
}

}  // namespace sandglass::regexp
