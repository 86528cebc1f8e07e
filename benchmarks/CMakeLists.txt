# One Google Benchmark program per NAME_benchmark.cpp. `all_benchmarks` builds them; docs/figures.md has results.
find_package(benchmark REQUIRED)
add_custom_target(all_benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  bitwring_target(${name} LLVM)
  target_link_libraries(${name} PRIVATE bitwring_oracle bitwring_mutators bitwring_corpus benchmark::benchmark)
  add_dependencies(all_benchmarks ${name})
endforeach()

# LLVM's own fuzzer, over the same instrumented objects as our targets. campaigns.py runs it.
if(EXISTS "${BITWRING_LLVM_SOURCE}/llvm/tools/llvm-dis-fuzzer/llvm-dis-fuzzer.cpp")
  add_executable(llvm-dis-fuzzer "${BITWRING_LLVM_SOURCE}/llvm/tools/llvm-dis-fuzzer/llvm-dis-fuzzer.cpp")
  set_target_properties(llvm-dis-fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(llvm-dis-fuzzer PRIVATE bitwring_llvm -fsanitize=fuzzer)
endif()

if(BITWRING_LLVM_SOURCE AND LLVM_VERSION_MAJOR EQUAL 19)
  add_subdirectory(planted)
endif()

target_link_libraries(records_benchmark PRIVATE LLVMTransformUtils)

add_executable(lint_accuracy lint_accuracy.cpp)
bitwring_target(lint_accuracy LLVM)
target_link_libraries(lint_accuracy PRIVATE bitwring_triage)
add_dependencies(all_benchmarks lint_accuracy)

add_executable(mutant_limit mutant_limit.cpp)
bitwring_target(mutant_limit LLVM)
target_link_libraries(mutant_limit PRIVATE bitwring_targets bitwring_system)
add_dependencies(all_benchmarks mutant_limit)
