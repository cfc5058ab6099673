# From the bottom layer up: a folder links only to those before it.
add_subdirectory(egress)
add_subdirectory(tenants)
add_subdirectory(service)
add_subdirectory(embedded)
add_subdirectory(telemetry)
add_subdirectory(transport)
add_subdirectory(daemon)
