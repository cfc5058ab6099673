find_package(OpenSSL REQUIRED)
sandglass_test(egress sandglass_egress OpenSSL::SSL)
