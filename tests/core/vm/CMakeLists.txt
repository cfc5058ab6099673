sandglass_test(vm sandglass_builtins)
