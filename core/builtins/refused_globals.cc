// Well-known globals that are left out, each with what to write instead.

#include <initializer_list>
#include <string_view>

#include "core/builtins/installers.h"

namespace sandglass {
namespace {

struct Refusal {
  std::initializer_list<std::string_view> names;
  std::string_view advice;
};

}  // namespace

void InstallRefusedGlobals(RealmBuilder& realm) {
  const Refusal refusals[] = {
      {{"eval"}, "write the code in the program itself, or use JSON.parse for data"},
      {{"Proxy"}, "use getters and setters, or a Map"},
      {{"WeakRef", "FinalizationRegistry"}, "keep an ordinary reference, or use a WeakMap"},
      {{"SharedArrayBuffer", "Atomics", "Worker", "MessageChannel", "BroadcastChannel"},
       "a program has one thread; use an ArrayBuffer for bytes, and Promise.all to overlap calls"},
      {{"WebAssembly"}, "write the code in JavaScript"},
      {{"Float16Array"}, "use a Float32Array"},
      {{"DisposableStack", "AsyncDisposableStack", "SuppressedError"}, "use try and finally"},
      {{"Intl"},
       "use toLocaleString, toLocaleDateString or localeCompare, with en-US and the same options"},
      {{"Temporal"}, "use Date, which is in UTC"},
      {{"escape", "unescape"}, "use encodeURIComponent and decodeURIComponent"},
      {{"fetch", "XMLHttpRequest", "WebSocket", "EventSource", "Request", "Response"},
       "a program has no network; call one of the host's functions"},
      {{"Headers", "FormData"}, "use a plain object, or URLSearchParams"},
      {{"AbortController", "AbortSignal"}, "for a time-out, use Promise.race with setTimeout"},
      {{"require", "module", "exports", "importScripts"},
       "there are no modules; define what you need in the program, and return the result"},
      {{"process", "Deno", "Bun", "__dirname", "__filename"},
       "there is no process, environment or file system; read `args`, or call a host function"},
      {{"Buffer"}, "use Uint8Array with TextEncoder and TextDecoder, and btoa and atob for base64"},
      {{"Blob", "File", "FileReader"}, "use a string or a Uint8Array"},
      {{"ReadableStream", "WritableStream", "TransformStream", "CompressionStream",
        "DecompressionStream", "TextEncoderStream", "TextDecoderStream"},
       "there are no streams; use an array or an async generator"},
      {{"crypto"}, "use Math.random where secrecy does not matter, or call a host function"},
      {{"performance"}, "use Date.now()"},
      {{"setImmediate", "clearImmediate", "requestAnimationFrame"},
       "use setTimeout and clearTimeout, or queueMicrotask"},
      {{"Event", "EventTarget", "CustomEvent"}, "keep an array of listeners, and call them"},
      {{"global", "window", "self"}, "use globalThis"},
      {{"document", "navigator", "DOMParser", "alert"},
       "there is no browser; work on text with string methods, and use console.log for output"},
      {{"localStorage", "sessionStorage", "indexedDB"},
       "nothing is stored between runs; use a Map, or call a host function"},
  };
  for (const Refusal& refusal : refusals) {
    for (const std::string_view name : refusal.names) realm.RefuseGlobal(name, refusal.advice);
  }
}

}  // namespace sandglass
