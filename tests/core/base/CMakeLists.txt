sandglass_test(base sandglass_base)
