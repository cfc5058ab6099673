# From the bottom layer up: a folder links only to those before it.
add_subdirectory(egress)
add_subdirectory(tenants)
