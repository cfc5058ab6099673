sandglass_test(durability sandglass_client)
target_compile_definitions(durability_test PRIVATE SANDGLASSD="$<TARGET_FILE:sandglassd>")
add_dependencies(durability_test sandglassd)
