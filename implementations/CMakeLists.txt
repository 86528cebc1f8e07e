bitwring_library(implementations LLVM FILES *.cpp worker/server.cpp USES bitwring_oracle bitwring_system)

# It links no LLVM, since two in one process clash. Nor does it load a C++ library, which may be older than the one that a
# libLLVM brings along.
add_executable(bitwring-llvm worker/server.cpp worker/library.cpp worker/coverage.cpp worker/main.cpp)
bitwring_target(bitwring-llvm)
target_compile_options(bitwring-llvm PRIVATE -fno-sanitize=all)
target_link_libraries(bitwring-llvm PRIVATE ${CMAKE_DL_LIBS})
target_link_options(bitwring-llvm PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--exclude-libs=ALL
  "LINKER:--export-dynamic-symbol=__sanitizer_cov_*" LINKER:--export-dynamic-symbol=__sancov_lowest_stack)
