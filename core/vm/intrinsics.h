// The built-in objects and names that C++ refers to directly.

#pragma once

#include <cstdint>

namespace sandglass {

// Each has a prototype, the shape of its instances, and perhaps a constructor.
enum class Intrinsic : uint8_t {
  kObject,
  kFunction,
  kArray,
  kString,
  kNumber,
  kBoolean,
  kBigInt,
  kSymbol,
  kPromise,
  kError,
  kAggregateError,
  kEvalError,
  kRangeError,
  kReferenceError,
  kSyntaxError,
  kTypeError,
  kUriError,
  kDomException,
  kAsyncFunction,
  kGeneratorFunction,
  kAsyncGeneratorFunction,
  kIterator,
  kAsyncIterator,
  kGenerator,
  kAsyncGenerator,
  kAsyncFromSyncIterator,
  kArrayIterator,
  kStringIterator,
  kMapIterator,
  kSetIterator,
  kRegExpStringIterator,
  kIteratorHelper,
  kIteratorWrapper,
  kMap,
  kSet,
  kWeakMap,
  kWeakSet,
  kRegExp,
  kDate,
  kArrayBuffer,
  kDataView,
  kTypedArray,
  // In the order of ElementType.
  kInt8Array,
  kUint8Array,
  kUint8ClampedArray,
  kInt16Array,
  kUint16Array,
  kInt32Array,
  kUint32Array,
  kFloat32Array,
  kFloat64Array,
  kBigInt64Array,
  kBigUint64Array,
  kTextEncoder,
  kTextDecoder,
  kUrl,
  kUrlSearchParams,
  kUrlSearchParamsIterator,
  kCount,
};

// Shapes with properties, made once so that their objects can be filled in directly.
enum class KnownShape : uint8_t {
  kIteratorResult,  // value, done
  kNativeFunction,  // length, name
  kLazyFunction,
  kLazyAsyncFunction,
  kLazyGeneratorFunction,
  kLazyAsyncGeneratorFunction,
  kRegExpInstance,  // lastIndex
  kRegExpMatch,     // An array with index, input and groups.
  kCount,
};

// Values that a built-in keeps for the length of one execution. Each starts as undefined.
enum class ExecutionSlot : uint8_t {
  kSymbolRegistry,
  kTemplateObjects,
  kRegExpCache,
  kJoinStack,
  kJsonCache,
  kLocaleCache,
  kRandomState,
  kCount,
};

// V(member of Names, its text)
#define SANDGLASS_NAMES(V)        \
  V(empty, "")                    \
  V(add, "add")                   \
  V(bigint, "bigint")             \
  V(boolean, "boolean")           \
  V(callee, "callee")             \
  V(cause, "cause")               \
  V(configurable, "configurable") \
  V(constructor, "constructor")   \
  V(default_, "default")          \
  V(done, "done")                 \
  V(enumerable, "enumerable")     \
  V(errors, "errors")             \
  V(exec, "exec")                 \
  V(false_, "false")              \
  V(flags, "flags")               \
  V(function, "function")         \
  V(get, "get")                   \
  V(global_this, "globalThis")    \
  V(groups, "groups")             \
  V(has, "has")                   \
  V(index, "index")               \
  V(input, "input")               \
  V(join, "join")                 \
  V(keys, "keys")                 \
  V(last_index, "lastIndex")      \
  V(length, "length")             \
  V(message, "message")           \
  V(name, "name")                 \
  V(next, "next")                 \
  V(null, "null")                 \
  V(number, "number")             \
  V(object, "object")             \
  V(prototype, "prototype")       \
  V(raw, "raw")                   \
  V(reason, "reason")             \
  V(resolve, "resolve")           \
  V(return_, "return")            \
  V(set, "set")                   \
  V(size, "size")                 \
  V(source, "source")             \
  V(stack, "stack")               \
  V(status, "status")             \
  V(string, "string")             \
  V(symbol, "symbol")             \
  V(then, "then")                 \
  V(throw_, "throw")              \
  V(to_json, "toJSON")            \
  V(to_string, "toString")        \
  V(true_, "true")                \
  V(undefined, "undefined")       \
  V(value, "value")               \
  V(value_of, "valueOf")          \
  V(values, "values")             \
  V(writable, "writable")

// V(member of Symbols, its property of Symbol)
#define SANDGLASS_WELL_KNOWN_SYMBOLS(V)         \
  V(async_iterator, "asyncIterator")            \
  V(has_instance, "hasInstance")                \
  V(is_concat_spreadable, "isConcatSpreadable") \
  V(iterator, "iterator")                       \
  V(match, "match")                             \
  V(match_all, "matchAll")                      \
  V(replace, "replace")                         \
  V(search, "search")                           \
  V(species, "species")                         \
  V(split, "split")                             \
  V(to_primitive, "toPrimitive")                \
  V(to_string_tag, "toStringTag")               \
  V(unscopables, "unscopables")

}  // namespace sandglass
