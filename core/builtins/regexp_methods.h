// What the files that make up RegExp share with each other and with String.prototype.

#pragma once

#include <cstdint>

#include "core/builtins/regexp_matcher.h"
#include "core/vm/conversions.h"
#include "core/vm/function.h"
#include "core/vm/vm.h"

namespace sandglass {

// The RegExp, if using it can run no script: it has the usual prototype, and no property but a
// writable `lastIndex` that holds an integer. Else null.
inline RegExpObject* AsUnmodifiedRegExp(const Vm& vm, Value value) {
  if (!value.IsObject()) return nullptr;
  Object* object = value.AsObject();
  const bool unmodified = object->shape() == vm.realm().shape(KnownShape::kRegExpInstance) &&
                          object->slots()[0].IsInt();
  return unmodified ? static_cast<RegExpObject*>(object) : nullptr;
}

// All of the following may run script.

inline uint32_t ToSplitLimit(Vm& vm, Value limit) {
  return limit.IsUndefined() ? UINT32_MAX : ToUint32(vm, limit);
}

bool IsRegExp(Vm& vm, Value value);
Object* ThisRegExpLike(Vm& vm, const Arguments& args);

// The flags that `letters` mentions, whatever else it holds; `v` counts as `u`.
regexp::Flags FlagsMentionedIn(Vm& vm, String* letters);
// The same for the object's `flags` property.
regexp::Flags ReadFlags(Vm& vm, Object* regexp);

Value GetLastIndex(Vm& vm, Object* regexp);
void SetLastIndex(Vm& vm, Object* regexp, Value index);

// Looks for the next match as the built-in `exec` does, from `lastIndex` and updating it.
bool FindNext(Vm& vm, RegExpObject* regexp, RegExpMatcher& matcher);
// Calls the object's `exec`. Returns an object, or null.
Value RegExpExec(Vm& vm, Object* regexp, String* text);

// The methods of RegExp.prototype that are named by symbols.
Value RegExpMatch(Vm& vm, const Arguments& args);
Value RegExpMatchAll(Vm& vm, const Arguments& args);
Value RegExpReplace(Vm& vm, const Arguments& args);
Value RegExpSearch(Vm& vm, const Arguments& args);
Value RegExpSplit(Vm& vm, const Arguments& args);

}  // namespace sandglass
