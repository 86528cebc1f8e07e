# Assembles seeds/TOPIC/STEM.ll into the build's seeds/TOPIC/STEM.bc and compiles both into bitwring_corpus.
# docs/corpus.md describes the header comments.

# It links LLVM as shipped: a patched writer must not make the seeds.
add_executable(assemble_seed assemble_seed.cpp)
bitwring_target(assemble_seed)
target_link_libraries(assemble_seed PRIVATE bitwring_llvm_headers LLVMBitWriter LLVMAsmParser LLVMAnalysis)
set_target_properties(assemble_seed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(seed_sources "${CMAKE_CURRENT_SOURCE_DIR}/seeds")
set(seed_folder "${PROJECT_BINARY_DIR}/seeds")
file(GLOB sources CONFIGURE_DEPENDS "${seed_sources}/*/*.ll")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

set(seeds "")
foreach(source IN LISTS sources)
  file(READ "${source}" header LIMIT 512)
  if(header MATCHES "\n; llvm: ([0-9]*)-([0-9]*)")
    if(LLVM_VERSION_MAJOR LESS "${CMAKE_MATCH_1}" OR LLVM_VERSION_MAJOR GREATER "${CMAKE_MATCH_2}")
      continue()
    endif()
  endif()
  set(flags "")
  if(header MATCHES "\n; write: summary")
    set(flags -summary)
  elseif(header MATCHES "\n; write: debug-intrinsics" AND LLVM_VERSION_MAJOR LESS 21)
    set(flags -debug-intrinsics -write-experimental-debuginfo-iterators-to-bitcode=false)
  endif()
  cmake_path(GET source FILENAME name)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME topic)
  cmake_path(GET source STEM stem)
  set(seed "${seed_folder}/${topic}/${stem}.bc")
  file(MAKE_DIRECTORY "${seed_folder}/${topic}")
  # The input's path becomes the module's source file name, so it must not depend on where the checkout is.
  add_custom_command(OUTPUT "${seed}" DEPENDS "${source}" assemble_seed.cpp WORKING_DIRECTORY "${folder}" VERBATIM
    COMMAND assemble_seed ${flags} "${name}" -o "${seed}")
  list(APPEND seeds "${seed}")
endforeach()

# What no LLVM writes any more is kept in our own text form.
add_executable(assemble_text_seed assemble_text_seed.cpp)
bitwring_target(assemble_text_seed)
target_link_libraries(assemble_text_seed PRIVATE bitwring_records)
set_target_properties(assemble_text_seed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
file(GLOB text_sources CONFIGURE_DEPENDS RELATIVE "${seed_sources}" "${seed_sources}/*/*.bct")
file(MAKE_DIRECTORY "${seed_folder}/legacy" "${seed_folder}/frozen")
foreach(name IN LISTS text_sources)
  if(name MATCHES "^frozen/llvm([0-9]+)" AND NOT CMAKE_MATCH_1 LESS LLVM_VERSION_MAJOR)
    continue()
  endif()
  set(source "${seed_sources}/${name}")
  cmake_path(REPLACE_EXTENSION name LAST_ONLY .bc)
  set(seed "${seed_folder}/${name}")
  add_custom_command(OUTPUT "${seed}" DEPENDS "${source}" VERBATIM COMMAND assemble_text_seed "${source}" "${seed}")
  list(APPEND seeds "${seed}")
  list(APPEND sources "${source}")
endforeach()

bitwring_library(neon LLVM FILES neon/generator.cpp neon/intrinsics.cpp USES bitwring_implementations)

# The compiler writes a few NEON modules, if it has the header and the LLVM under test can read what it writes.
option(BITWRING_NEON_SEEDS "Add callers of NEON intrinsics to the seeds" ON)
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=include/arm_neon.h
  OUTPUT_VARIABLE neon_header OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REGEX MATCH "^[0-9]+" compiler_major "${CMAKE_C_COMPILER_VERSION}")
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND compiler_major LESS_EQUAL LLVM_VERSION_MAJOR)
  set(compiler_writes_seeds ON)
endif()
if(BITWRING_NEON_SEEDS AND NOT BITWRING_FUZZERS_ONLY AND compiler_writes_seeds AND EXISTS "${neon_header}")
  add_executable(make_neon_seeds neon/make_seeds.cpp)
  bitwring_target(make_neon_seeds LLVM)
  target_link_libraries(make_neon_seeds PRIVATE bitwring_neon)
  set_target_properties(make_neon_seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(neon_modules 6)
  set(neon_seeds "")
  foreach(number RANGE 1 ${neon_modules})
    list(APPEND neon_seeds "${seed_folder}/neon/neon-aarch64-${number}.bc" "${seed_folder}/neon/neon-arm-${number}.bc")
  endforeach()
  # Named as a command, the tool is built first; merely linking it again does not make the seeds again.
  add_custom_command(OUTPUT ${neon_seeds} DEPENDS neon/generator.cpp neon/intrinsics.cpp "${neon_header}" VERBATIM
    COMMAND make_neon_seeds "${CMAKE_C_COMPILER}" "${seed_folder}/neon" ${neon_modules})
  list(APPEND seeds ${neon_seeds})
endif()

# So too the modules of the programs that a report links. A seed is one module, so none is split.
set(program_folder "${CMAKE_CURRENT_SOURCE_DIR}/programs")
file(GLOB program_files CONFIGURE_DEPENDS "${program_folder}/*/*")
file(MAKE_DIRECTORY "${seed_folder}/links")
foreach(source IN LISTS program_files)
  if(NOT compiler_writes_seeds OR NOT source MATCHES "^(.*/([^/]+))/(([^/]+)(\\.c|\\.cpp))$")
    continue()
  endif()
  set(folder "${CMAKE_MATCH_1}")
  set(name "${CMAKE_MATCH_3}")
  set(seed "${seed_folder}/links/${CMAKE_MATCH_2}-${CMAKE_MATCH_4}.bc")
  file(STRINGS "${folder}/main${CMAKE_MATCH_5}" flags REGEX "^// flags: ")
  string(REGEX MATCHALL "-[^ ]+" flags "${flags}")
  add_custom_command(OUTPUT "${seed}" DEPENDS ${program_files} WORKING_DIRECTORY "${folder}" VERBATIM
    COMMAND "${CMAKE_C_COMPILER}" -O2 -flto=thin ${flags} -fno-split-lto-unit -fno-ident -fdebug-compilation-dir=. -c "${name}" -o "${seed}")
  list(APPEND seeds "${seed}")
endforeach()

bitwring_library(corpus FILES corpus.cpp probes.cpp programs.cpp USES bitwring_records)
target_compile_definitions(bitwring_corpus PRIVATE BITWRING_LLVM_MAJOR=${LLVM_VERSION_MAJOR})
bitwring_embed(bitwring_corpus embeddedSeeds BASE "${seed_folder}" FILES ${seeds})
bitwring_embed(bitwring_corpus embeddedPrograms BASE "${program_folder}" FILES ${program_files})
bitwring_embed(bitwring_corpus embeddedSeedSources BASE "${seed_sources}" FILES ${sources})

# scripts/freeze-intrinsics builds and runs it.
add_executable(freeze_intrinsics EXCLUDE_FROM_ALL intrinsics/freeze.cpp intrinsics/native.cpp)
bitwring_target(freeze_intrinsics LLVM)
target_link_libraries(freeze_intrinsics PRIVATE bitwring_implementations)
add_dependencies(freeze_intrinsics bitwring-llvm)
