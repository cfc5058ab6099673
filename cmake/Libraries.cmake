# The names that other projects link to. They are the same in a subproject and once installed.

add_library(Sandglass::core ALIAS sandglass_session)
set_target_properties(sandglass_session PROPERTIES EXPORT_NAME core)

if(TARGET sandglass_client)
  add_library(Sandglass::client ALIAS sandglass_client)
  set_target_properties(sandglass_client PROPERTIES EXPORT_NAME client)
endif()
