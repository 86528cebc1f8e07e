cmake_minimum_required(VERSION 3.25)
project(forked-writer LANGUAGES CXX)

find_package(bitwring REQUIRED)
add_executable(fuzz-writer fuzz_writer.cpp)
target_link_libraries(fuzz-writer PRIVATE bitwring::oracle bitwring::mutators bitwring::corpus)
target_compile_options(fuzz-writer PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz-writer PRIVATE -fsanitize=fuzzer)
