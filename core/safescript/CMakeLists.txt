find_package(absl REQUIRED)
find_package(OpenSSL 3 REQUIRED)

sandglass_library(safescript
  PUBLIC sandglass_base
  PRIVATE sandglass_builtins sandglass_regexp absl::flat_hash_map absl::strings OpenSSL::Crypto)

sandglass_embed(sandglass_safescript kSandglassTypeScriptRuntime runtimes/runtime.ts)
include(runtimes/python/Bundle.cmake)
sandglass_bundle_python_runtime(${CMAKE_CURRENT_BINARY_DIR}/runtime.py)
sandglass_embed(sandglass_safescript kSandglassPythonRuntime ${CMAKE_CURRENT_BINARY_DIR}/runtime.py)
