find_package(double-conversion REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
sandglass_library(vm PUBLIC sandglass_base
                  PRIVATE double-conversion::double-conversion ${GMP_LIBRARY})

# Packing a frame's fields into vectors stalls the loads that follow.
set_source_files_properties(calls.cc coroutine.cc PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
# The dispatch loop is of no use unoptimized, and GCC must not merge its jumps.
set_source_files_properties(interpreter.cc PROPERTIES COMPILE_OPTIONS
                            "-O2;$<$<CXX_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-vectorize>")
# At -O2, GCC would fill an array with holes one at a time.
set_source_files_properties(array.cc cell.cc PROPERTIES COMPILE_OPTIONS
                            -O3)
