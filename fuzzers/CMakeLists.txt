set(BITWRING_FUZZING_ENGINE "-fsanitize=fuzzer" CACHE STRING "The link flags or archive of the fuzz targets' engine")

bitwring_library(mutators FILES mutators/*.cpp mutators/*/*.cpp USES bitwring_records)
# What a custom mutator needs. It has no LLVM in it, since afl-fuzz loads it.
bitwring_library(custom_mutator FILES engines/custom_mutator.cpp engines/mutate_operations.cpp engines/scoreboard.cpp
  USES bitwring_mutators bitwring_corpus)
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp engines/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(custom_mutator|mutate_operations|scoreboard)\\.cpp$")
add_library(bitwring_targets STATIC ${sources})
bitwring_target(bitwring_targets LLVM)
target_link_libraries(bitwring_targets PUBLIC bitwring_custom_mutator bitwring_oracle)

# `fuzz_programs` builds all that a campaign starts. BITWRING_FUZZ_PROGRAMS lists them, for installing.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS targets/targets.def)
file(STRINGS targets/targets.def programs REGEX "^BITWRING_TARGET")
list(TRANSFORM programs REPLACE "^[^\"]*\"([a-z]+)\".*" "\\1")
separate_arguments(engine UNIX_COMMAND "${BITWRING_FUZZING_ENGINE}")
foreach(name IN LISTS programs)
  add_executable(${name} engines/programs/libfuzzer.cpp)
  bitwring_target(${name})
  target_compile_definitions(${name} PRIVATE BITWRING_TARGET_NAME="${name}")
  target_link_libraries(${name} PRIVATE bitwring_targets ${engine})
  target_link_options(${name} PRIVATE LINKER:--wrap=__sanitizer_cov_pcs_init)
endforeach()

# `fuzz_assets` writes each target's seeds, dictionary and options into fuzz-assets/ in the build folder.
add_executable(write-assets EXCLUDE_FROM_ALL engines/programs/write_assets.cpp)
bitwring_target(write-assets)
target_link_libraries(write-assets PRIVATE bitwring_custom_mutator)
set_target_properties(write-assets PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_target(fuzz_assets COMMAND write-assets "${PROJECT_BINARY_DIR}/fuzz-assets" VERBATIM)

if(NOT BITWRING_FUZZERS_ONLY)
  bitwring_library(fuzzers LLVM FILES campaign/*.cpp USES bitwring_targets bitwring_triage)
  bitwring_embed(bitwring_fuzzers embeddedCampaignPage BASE "${CMAKE_CURRENT_SOURCE_DIR}/campaign"
    FILES "${CMAKE_CURRENT_SOURCE_DIR}/campaign/page.html")

  find_file(BITWRING_AFL_RUNTIME afl-compiler-rt.o PATHS /usr/lib/afl /usr/local/lib/afl ENV AFL_PATH NO_DEFAULT_PATH)
  # afl-fuzz cannot load a library that needs a sanitizer's runtime.
  if(BITWRING_AFL_RUNTIME AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    add_executable(afl-target engines/programs/afl_target.cpp)
    bitwring_target(afl-target)
    target_link_libraries(afl-target PRIVATE bitwring_targets "${BITWRING_AFL_RUNTIME}")
    add_library(afl-mutator MODULE engines/programs/afl_mutator.cpp)
    bitwring_target(afl-mutator)
    target_link_libraries(afl-mutator PRIVATE bitwring_custom_mutator)
    target_link_options(afl-mutator PRIVATE LINKER:--exclude-libs=ALL LINKER:--no-undefined)
    set_target_properties(afl-mutator PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    list(APPEND programs afl-target afl-mutator)
  endif()
endif()

add_custom_target(fuzz_programs DEPENDS ${programs})
set(BITWRING_FUZZ_PROGRAMS ${programs} PARENT_SCOPE)
