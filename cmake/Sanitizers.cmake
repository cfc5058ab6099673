# What the presets asan and tsan add to every target.

# It is declared in every build, so that clang-tidy checks it.
add_library(thread_sanitizer_support OBJECT EXCLUDE_FROM_ALL
            tests/sanitizers/uninstrumented_libraries.cc)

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
  set(sanitizer_flags -fsanitize=thread)
  add_compile_options(${sanitizer_flags})
  # With mold 1.10, the script does not hide what a shared library also defines.
  add_link_options(${sanitizer_flags} -fuse-ld=bfd
                   LINKER:--version-script=${PROJECT_SOURCE_DIR}/tests/sanitizers/hide_std.map)
  link_libraries($<BUILD_INTERFACE:$<TARGET_OBJECTS:thread_sanitizer_support>>)
elseif(SANDGLASS_SANITIZER)
  message(FATAL_ERROR "SANDGLASS_SANITIZER is '${SANDGLASS_SANITIZER}'; use address or thread")
endif()

if(SANDGLASS_SANITIZER)
  configure_file(tests/sanitizers/CTestCustom.cmake.in CTestCustom.cmake @ONLY)
endif()
