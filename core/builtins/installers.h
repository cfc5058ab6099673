#pragma once

#include "core/vm/realm_builder.h"

namespace sandglass {

// V(Name) for each function InstallName, in the order in which they run.
// clang-format off
#define SANDGLASS_INSTALLERS(V) \
  /* The object model. */ \
  V(Object) \
  V(Function) \
  V(Boolean) \
  V(Symbol) \
  V(Error) \
  V(DomException) \
  V(Reflect) \
  V(Iterator) \
  V(IteratorHelpers) \
  V(AsyncIterator) \
  V(Generator) \
  V(Array) \
  V(ArrayCopying) \
  V(ArrayEditing) \
  V(ArraySorting) \
  V(ArrayIterator) \
  V(Map) \
  V(Set) \
  V(WeakCollections) \
  V(Promise) \
  V(PromiseCombinators) \
  /* Numbers, dates and data. */ \
  V(Math) \
  V(Number) \
  V(BigInt) \
  V(Date) \
  V(Json) \
  V(ArrayBuffer) \
  V(DataView) \
  V(TypedArrays) \
  V(TypedArrayPrototype) \
  V(LocaleString) \
  V(StructuredClone) \
  V(Console) \
  /* Text. */ \
  V(String) \
  V(StringPatterns) \
  V(StringNormalize) \
  V(RegExp) \
  V(RegExpIterator) \
  V(Uri) \
  V(Base64) \
  V(TextCodec) \
  V(Url) \
  V(UrlSearchParams) \
  /* The event loop. */ \
  V(Timers) \
  /* What is left out. */ \
  V(RefusedGlobals)
// clang-format on

#define V(name) void Install##name(RealmBuilder& realm);
SANDGLASS_INSTALLERS(V)
#undef V

}  // namespace sandglass
