// The work of request_bench.cc, through QuickJS's C API. Run it from the project's root.

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <quickjs.h>

#include <deque>
#include <iterator>
#include <string>
#include <utility>

#include "bench/workload.h"

namespace sandglass {
namespace {

constexpr size_t kMemoryLimitBytes = 64 << 20;
constexpr size_t kWaitingSandboxes = 1000;

// A runtime of its own, with a memory limit, `args` and `Tools`. Values cross as JSON.
class Sandbox {
 public:
  explicit Sandbox(const Workload& workload)
      : workload_(workload), runtime_(JS_NewRuntime()), context_(JS_NewContext(runtime_)) {
    JS_SetMemoryLimit(runtime_, kMemoryLimitBytes);
    JS_SetContextOpaque(context_, this);
    const JSValue tools = JS_NewObject(context_);
    int index = 0;
    for (const auto& [name, reply] : workload.replies) {
      const char* method = name.c_str() + name.find('.') + 1;
      JS_SetPropertyStr(
          context_, tools, method,
          JS_NewCFunctionMagic(context_, &CallTool, method, 1, JS_CFUNC_generic_magic, index++));
    }
    const JSValue global = JS_GetGlobalObject(context_);
    JS_SetPropertyStr(context_, global, "Tools", tools);
    JS_SetPropertyStr(context_, global, "args", FromJson(workload.args_json));
    JS_FreeValue(context_, global);
  }

  Sandbox(const Sandbox&) = delete;

  ~Sandbox() {
    JS_FreeValue(context_, resolve_call_);
    JS_FreeValue(context_, result_);
    JS_FreeContext(context_);
    JS_FreeRuntime(runtime_);
  }

  JSValue Compile() {
    const std::string source = "(async () => {\n" + workload_.source + "\n})()";
    return JS_Eval(context_, source.c_str(), source.size(), "request.js",
                   JS_EVAL_FLAG_STRICT | JS_EVAL_FLAG_COMPILE_ONLY);
  }

  std::string Save(JSValue code) {
    size_t size = 0;
    uint8_t* bytes = JS_WriteObject(context_, &size, code, JS_WRITE_OBJ_BYTECODE);
    std::string bytecode(bytes, bytes + size);
    js_free(context_, bytes);
    JS_FreeValue(context_, code);
    return bytecode;
  }

  JSValue Load(const std::string& bytecode) {
    return JS_ReadObject(context_, reinterpret_cast<const uint8_t*>(bytecode.data()),
                         bytecode.size(), JS_READ_OBJ_BYTECODE);
  }

  // Runs up to the first call.
  void Start(JSValue code) { result_ = JS_EvalFunction(context_, code); }

  // Answers every call, and tells whether the result is right.
  bool Finish() {
    while (reply_ != nullptr) {
      const JSValue resolve = std::exchange(resolve_call_, JS_UNDEFINED);
      JSValue reply = FromJson(*std::exchange(reply_, nullptr));
      JS_FreeValue(context_, JS_Call(context_, resolve, JS_UNDEFINED, 1, &reply));
      JS_FreeValue(context_, reply);
      JS_FreeValue(context_, resolve);
      for (JSContext* context = nullptr; JS_ExecutePendingJob(runtime_, &context) > 0;) {
      }
    }
    return ToJson(JS_PromiseResult(context_, result_)) == workload_.result_json;
  }

 private:
  static JSValue CallTool(JSContext* context, JSValueConst /*self*/, int /*count*/,
                          JSValueConst* arguments, int index) {
    Sandbox& sandbox = *static_cast<Sandbox*>(JS_GetContextOpaque(context));
    benchmark::DoNotOptimize(sandbox.ToJson(JS_DupValue(context, arguments[0])));
    JSValue settlers[2];
    const JSValue promise = JS_NewPromiseCapability(context, settlers);
    JS_FreeValue(context, settlers[1]);
    sandbox.resolve_call_ = settlers[0];
    sandbox.reply_ = &std::next(sandbox.workload_.replies.begin(), index)->second;
    return promise;
  }

  JSValue FromJson(const std::string& json) {
    return JS_ParseJSON(context_, json.c_str(), json.size(), "input");
  }

  // Frees `value`.
  std::string ToJson(JSValue value) {
    const JSValue text = JS_JSONStringify(context_, value, JS_UNDEFINED, JS_UNDEFINED);
    const char* characters = JS_ToCString(context_, text);
    std::string json = characters != nullptr ? characters : "";
    JS_FreeCString(context_, characters);
    JS_FreeValue(context_, text);
    JS_FreeValue(context_, value);
    return json;
  }

  const Workload& workload_;
  JSRuntime* const runtime_;
  JSContext* const context_;
  JSValue result_ = JS_UNDEFINED;
  // The request makes one call at a time.
  JSValue resolve_call_ = JS_UNDEFINED;
  const std::string* reply_ = nullptr;
};

void QuickJsCompiledEachTime(benchmark::State& state) {
  const Workload request = ReadRequest();
  for (auto _ : state) {
    Sandbox sandbox(request);
    sandbox.Start(sandbox.Compile());
    if (!sandbox.Finish()) state.SkipWithError("wrong result");
  }
}
BENCHMARK(QuickJsCompiledEachTime)->Unit(benchmark::kMicrosecond);

void QuickJsCached(benchmark::State& state) {
  const Workload request = ReadRequest();
  Sandbox compiler(request);
  const std::string bytecode = compiler.Save(compiler.Compile());
  for (auto _ : state) {
    Sandbox sandbox(request);
    sandbox.Start(sandbox.Load(bytecode));
    if (!sandbox.Finish()) state.SkipWithError("wrong result");
  }
}
BENCHMARK(QuickJsCached)->Unit(benchmark::kMicrosecond);

void QuickJsWaiting(benchmark::State& state) {
  const Workload request = ReadRequest();
  for (auto _ : state) {
    const size_t before = mallinfo2().uordblks;
    std::deque<Sandbox> sandboxes;
    while (sandboxes.size() < kWaitingSandboxes) {
      Sandbox& sandbox = sandboxes.emplace_back(request);
      sandbox.Start(sandbox.Compile());
    }
    state.counters["waiting_bytes"] =
        static_cast<double>(mallinfo2().uordblks - before) / kWaitingSandboxes;
  }
}
BENCHMARK(QuickJsWaiting)->Iterations(1)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sandglass
