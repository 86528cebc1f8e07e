# Finds the LLVM under test and offers it as two targets: bitwring_llvm_headers to compile against, bitwring_llvm to link.

set(BITWRING_LLVM_SOURCE "" CACHE PATH
  "An llvm-project tree whose bitcode and metadata code is compiled again and linked ahead of LLVM_DIR's libraries")
set(BITWRING_COVERAGE_FLAGS "-fsanitize-coverage=inline-8bit-counters,pc-table" CACHE STRING
  "Instrumentation for the code compiled from BITWRING_LLVM_SOURCE, and for nothing else")

find_package(LLVM REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "bitwring needs LLVM 19 or newer, and ${LLVM_DIR} is LLVM ${LLVM_PACKAGE_VERSION}")
endif()

add_library(bitwring_llvm_headers INTERFACE)
target_include_directories(bitwring_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
add_library(bitwring_llvm INTERFACE)
target_link_libraries(bitwring_llvm INTERFACE bitwring_llvm_headers)

if(BITWRING_LLVM_SOURCE)
  include("${CMAKE_CURRENT_LIST_DIR}/LlvmOverlay.cmake")
endif()
target_link_libraries(bitwring_llvm INTERFACE LLVMipo LLVMLinker LLVMBitWriter LLVMBitReader LLVMAsmParser LLVMAnalysis LLVMObject LLVMCore)
