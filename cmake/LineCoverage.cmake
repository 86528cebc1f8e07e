# The target `line_coverage` links the command again, into coverage/bin/, against the overlay compiled for llvm-cov.

add_library(line_coverage_overlay STATIC EXCLUDE_FROM_ALL)
bitwring_compile_overlay(line_coverage_overlay "-fprofile-instr-generate -fcoverage-mapping" ${BITWRING_OVERLAY_SOURCES})

add_executable(line_coverage EXCLUDE_FROM_ALL "$<TARGET_OBJECTS:bitwring>")
get_target_property(libraries bitwring LINK_LIBRARIES)
target_link_libraries(line_coverage PRIVATE ${libraries} -fprofile-instr-generate)
set_target_properties(line_coverage PROPERTIES OUTPUT_NAME bitwring BITWRING_OVERLAY line_coverage_overlay
  LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/coverage/bin")
