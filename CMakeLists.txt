cmake_minimum_required(VERSION 3.25)
project(bitwring VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Fuzzing and conformance harness for LLVM bitcode readers and writers")

option(BITWRING_TESTS "Build the tests and benchmarks" ON)
option(BITWRING_FUZZERS_ONLY "Build only the fuzz targets, which need no library but LLVM and toml++" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Llvm.cmake)
include(cmake/Targets.cmake)

add_subdirectory(records)
add_subdirectory(oracle)
add_subdirectory(corpus)
add_subdirectory(fuzzers)
if(BITWRING_FUZZERS_ONLY)
  return()
endif()
add_subdirectory(inputs)
add_subdirectory(triage)
add_subdirectory(conformance)
add_subdirectory(cli)

if(BITWRING_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
  add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
endif()
