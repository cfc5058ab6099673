# Compiler settings that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

# A fused multiply-add would make a program's results depend on the processor.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

set(SANDGLASS_SANITIZER "" CACHE STRING "Build with Clang's sanitizers: address or thread")
if(SANDGLASS_SANITIZER STREQUAL "address")
  # The collector finds pointers on the real stack, so locals must not move to a fake one. Debian's
  # libraries are not instrumented, which the checks of dynamic types would need.
  set(sanitizer_flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr,function
                      -fno-sanitize-recover=all)
  add_compile_options(${sanitizer_flags} -fsanitize-address-use-after-return=never
                      -fno-omit-frame-pointer -fsanitize=fuzzer-no-link
                      -fno-sanitize-coverage=stack-depth,trace-cmp)
  add_compile_definitions(SANDGLASS_ADDRESS_SANITIZER _GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizer_flags})
elseif(SANDGLASS_SANITIZER STREQUAL "thread")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(SANDGLASS_SANITIZER)
  message(FATAL_ERROR "SANDGLASS_SANITIZER is '${SANDGLASS_SANITIZER}'; use address or thread")
endif()
