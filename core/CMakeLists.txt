# From the bottom layer up: a folder links only to those before it.
add_subdirectory(base)
add_subdirectory(regexp)
add_subdirectory(vm)
add_subdirectory(builtins)
add_subdirectory(safescript)
add_subdirectory(sandscript)
add_subdirectory(session)
