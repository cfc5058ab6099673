#include <unicode/normalizer2.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <new>

#include "core/builtins/combining_marks.h"
#include "core/builtins/installers.h"
#include "core/builtins/string_methods.h"
#include "core/builtins/text_units.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

constexpr size_t kChunk = 256;
// Putting the marks of one letter in order takes quadratic time.
constexpr size_t kMaxCombiningUnits = 256;
constexpr uint64_t kFuelPerUnit = 4;
constexpr uint64_t kSquaredMarksPerFuel = 32;

struct Form {
  std::string_view name;
  const icu::Normalizer2* (*normalizer)(UErrorCode&);
};

constexpr Form kForms[] = {{"NFC", &icu::Normalizer2::getNFCInstance},
                           {"NFD", &icu::Normalizer2::getNFDInstance},
                           {"NFKC", &icu::Normalizer2::getNFKCInstance},
                           {"NFKD", &icu::Normalizer2::getNFKDInstance}};

const Form& ReadForm(Vm& vm, Value argument) {
  if (argument.IsUndefined()) return kForms[0];
  const StringView name = ToString(vm, argument)->View(vm);
  for (const Form& form : kForms) {
    if (name == StringView::Latin1(form.name)) return form;
  }
  ThrowRangeError(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
}

// The first place from `index` on where the text can be cut without changing the result.
size_t NextBoundary(const icu::Normalizer2& normalizer, StringView text, size_t index) {
  for (const size_t start = index; index < text.length(); ++index) {
    const bool in_pair = U16_IS_TRAIL(text[index]) && U16_IS_LEAD(text[index - 1]);
    const auto next = static_cast<UChar32>(text.CodePointAt(index));
    if (!in_pair && normalizer.hasBoundaryBefore(next)) return index;
    if (index - start == kMaxCombiningUnits) {
      throw Abort{ErrorCode::kLimit, "normalize takes at most " +
                                         std::to_string(kMaxCombiningUnits) +
                                         " combining marks in a row"};
    }
  }
  return text.length();
}

Value Normalize(Vm& vm, const Arguments& args) {
  String* text = ThisString(vm, args);
  const Form& form = ReadForm(vm, args[0]);
  if (IsAscii(vm, text->View(vm))) return text;

  // With ICU's data linked in, these calls fail only for lack of memory.
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form.normalizer(status);
  if (U_FAILURE(status)) throw std::bad_alloc();
  const std::span<const char16_t> units = Utf16Of(vm, text->View(vm));
  StringBuilder result(vm);
  icu::UnicodeString normalized;
  for (size_t begin = 0, end = 0; begin < units.size(); begin = end) {
    end = NextBoundary(*normalizer, units, begin + kChunk);
    const MarkRuns marks = MeasureMarkRuns(*normalizer, units.subspan(begin, end - begin));
    vm.Charge(kFuelPerUnit * (end - begin) + marks.sum_of_squares / kSquaredMarksPerFuel);
    const icu::UnicodeString chunk(false, &units[begin], static_cast<int32_t>(end - begin));
    normalizer->normalize(chunk, normalized, status);
    if (U_FAILURE(status)) throw std::bad_alloc();
    result.Append(StringView(normalized.getBuffer(), normalized.length(), true));
  }
  return result.Finish();
}

constexpr Method kMethods[] = {{"normalize", 0, &Normalize}};

}  // namespace

void InstallStringNormalize(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kString), kMethods);
}

}  // namespace sandglass
