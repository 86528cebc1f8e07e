# `all_tests` builds what `ctest` runs: one GoogleTest program per folder of unit/, and the lit suite in cli/.
find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(debian_tools /usr/lib/llvm-19)
find_program(BITWRING_LIT NAMES lit.py llvm-lit lit HINTS ${debian_tools} PATH_SUFFIXES build/utils/lit REQUIRED)
find_program(BITWRING_FILECHECK FileCheck HINTS "${LLVM_TOOLS_BINARY_DIR}" ${debian_tools} PATH_SUFFIXES bin REQUIRED)
add_custom_target(all_tests)
# Debian keeps libc++abi's cxxabi.h among LLVM's headers, where it shadows the compiler's and clashes with libstdc++.
add_compile_definitions(GTEST_HAS_CXXABI_H_=0)

bitwring_precompile(test ${BITWRING_LLVM_HEADERS} gmock/gmock.h gtest/gtest.h)
target_compile_options(bitwring_pch_test PRIVATE -O0)
target_link_libraries(bitwring_pch_test PRIVATE bitwring_llvm_headers GTest::gmock)

# bitwring_unit_tests(FOLDER LIBRARY...): the program FOLDER_tests, from unit/FOLDER/.
function(bitwring_unit_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  bitwring_target(${folder}_tests LLVM TEST)
  target_compile_definitions(${folder}_tests PRIVATE
    BITWRING_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BITWRING_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main ${RAPIDCHECK})
  add_dependencies(all_tests ${folder}_tests)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

bitwring_unit_tests(records bitwring_records bitwring_corpus)
bitwring_unit_tests(lint bitwring_records bitwring_corpus)
list(JOIN LLVM_INCLUDE_DIRS : llvm_include_dirs)
target_compile_definitions(lint_tests PRIVATE BITWRING_LLVM_INCLUDE_DIRS="${llvm_include_dirs}")
bitwring_unit_tests(text bitwring_records bitwring_corpus)
bitwring_unit_tests(oracle bitwring_oracle)
bitwring_unit_tests(graph_checks bitwring_oracle bitwring_corpus)
bitwring_unit_tests(triage bitwring_triage)
bitwring_unit_tests(mutators bitwring_mutators bitwring_oracle bitwring_corpus)
bitwring_unit_tests(fuzzers bitwring_fuzzers)
bitwring_unit_tests(conformance bitwring_conformance)

add_subdirectory(fuzz)

configure_file(cli/lit.site.cfg.py.in cli/lit.site.cfg.py @ONLY)
add_dependencies(all_tests manual write-assets bitwring fuzz_programs)
add_test(NAME cli COMMAND Python3::Interpreter "${BITWRING_LIT}" -sv --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}/cli")
