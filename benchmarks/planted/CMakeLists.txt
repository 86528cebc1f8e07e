# Links this build's programs again, into planted/bin, against a copy of LLVM with faults in it. `planted` builds
# bitwring and its fuzz targets, and `planted_tools` LLVM's own tools. See run.py.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(llvm "${BITWRING_LLVM_SOURCE}/llvm")
set(folder "${PROJECT_BINARY_DIR}/planted")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${folder}/bin")
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)

set(patched BitcodeReader MetadataLoader ValueList BitcodeWriter ValueEnumerator BitstreamReader Metadata AutoUpgrade)
list(JOIN patched "|" patched_pattern)
list(TRANSFORM patched REPLACE "(.+)" "${folder}/source/\\1.cpp")
add_custom_command(OUTPUT ${patched} DEPENDS plant.py faults.toml VERBATIM
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/plant.py" "${llvm}/lib" "${folder}/source")

add_library(planted_overlay STATIC
  "$<FILTER:$<TARGET_OBJECTS:bitwring_llvm_overlay>,EXCLUDE,/(${patched_pattern})\\.cpp>")
bitwring_compile_overlay(planted_overlay "${BITWRING_COVERAGE_FLAGS}" ${patched})
target_include_directories(planted_overlay PRIVATE "${llvm}/lib/Bitcode/Reader" "${llvm}/lib/Bitcode/Writer" "${llvm}/lib/IR")

# planted_program(GROUP NAME SOURCE...): the program NAME, which the target GROUP builds.
function(planted_program group name)
  add_executable(planted_${name} ${ARGN})
  set_target_properties(planted_${name} PROPERTIES OUTPUT_NAME ${name} BITWRING_OVERLAY planted_overlay LINKER_LANGUAGE CXX)
  add_dependencies(${group} planted_${name})
endfunction()

add_custom_target(planted)
get_property(fuzzers DIRECTORY "${PROJECT_SOURCE_DIR}/fuzzers" PROPERTY BUILDSYSTEM_TARGETS)
foreach(program bitwring ${fuzzers})
  get_target_property(type ${program} TYPE)
  get_target_property(excluded ${program} EXCLUDE_FROM_ALL)
  if(type STREQUAL EXECUTABLE AND NOT excluded)
    planted_program(planted ${program} "$<TARGET_OBJECTS:${program}>")
    foreach(property LINK_LIBRARIES LINK_OPTIONS OUTPUT_NAME)
      get_target_property(value ${program} ${property})
      if(value)
        set_target_properties(planted_${program} PROPERTIES ${property} "${value}")
      endif()
    endforeach()
  endif()
endforeach()

add_dependencies(planted_bitwring bitwring-llvm)
add_custom_command(TARGET planted_bitwring POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:bitwring-llvm>" "${folder}/bin/bitwring-llvm")

add_custom_target(planted_tools)
foreach(tool llvm-as llvm-dis llvm-diff verify-uselistorder llvm-dis-fuzzer)
  file(GLOB_RECURSE sources "${llvm}/tools/${tool}/*.cpp")
  planted_program(planted_tools ${tool} ${sources})
  target_compile_options(planted_${tool} PRIVATE -O0 -w)
  target_link_libraries(planted_${tool} PRIVATE bitwring_llvm LLVMIRReader)
endforeach()
target_link_options(planted_llvm-dis-fuzzer PRIVATE -fsanitize=fuzzer)

# A few faults, each of which only one check catches, are a test.
add_dependencies(all_tests planted_bitwring)
# A drawn fault is named by its line, which holds for one version of the source.
if(LLVM_PACKAGE_VERSION VERSION_EQUAL 19.1.7)
  set(drawn writer-5248-narrow old-loader-465-bump)
endif()
add_test(NAME planted COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${PROJECT_BINARY_DIR}"
  --require --time=0 both-swap-umin-umax enumerator-delays-nothing lazy-loader-drops-operand writer-drops-may-throw
  ${drawn})
