find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBEDIT REQUIRED IMPORTED_TARGET libedit)

sandglass_folder_sources(sources)
add_executable(sandglass ${sources})
target_compile_definitions(sandglass PRIVATE SANDGLASS_VERSION="${PROJECT_VERSION}")
target_link_libraries(sandglass PRIVATE
  sandglass_client sandglass_egress sandglass_embedded sandglass_playground sandglass_safescript
  sandglass_service absl::strings absl::str_format absl::synchronization CLI11::CLI11
  PkgConfig::LIBEDIT)
# Each library that is loaded adds to the time of every command.
target_link_options(sandglass PRIVATE LINKER:--as-needed)

sandglass_embed(sandglass kSafescriptPrompt prompts/safescript.md)
sandglass_embed(sandglass kSandscriptPrompt prompts/sandscript.md)
