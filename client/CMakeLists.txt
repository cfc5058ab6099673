add_subdirectory(cpp)
add_subdirectory(playground)
add_subdirectory(cli)
