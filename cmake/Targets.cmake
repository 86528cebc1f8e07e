# How the project's own libraries and programs are compiled.

option(BITWRING_WERROR "Treat warnings in bitwring's own code as errors" ON)

# bitwring_precompile(NAME HEADER...): the target bitwring_pch_NAME, which holds these headers precompiled. They are most
# of what the compiler reads, so sharing them halves a fresh build.
function(bitwring_precompile name)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
  add_library(bitwring_pch_${name} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(bitwring_pch_${name} PRIVATE ${ARGN})
endfunction()

# A compiler cache cannot share precompiled headers, and does better without them.
function(bitwring_use_precompiled target name)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM bitwring_pch_${name})
  endif()
endfunction()

set(std_headers algorithm array charconv functional map memory numeric optional set span string unordered_map vector)
set(BITWRING_LLVM_HEADERS ${std_headers} chrono filesystem llvm/ADT/StringExtras.h llvm/Bitcode/BitcodeReader.h
  llvm/IR/DebugInfoMetadata.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h llvm/Support/FileSystem.h
  llvm/Support/FormatVariadic.h llvm/Support/JSON.h llvm/Support/MemoryBuffer.h llvm/Support/Path.h)
bitwring_precompile(std ${std_headers})
set_target_properties(bitwring_pch_std PROPERTIES POSITION_INDEPENDENT_CODE ON)
bitwring_precompile(llvm ${BITWRING_LLVM_HEADERS})
target_link_libraries(bitwring_pch_llvm PRIVATE bitwring_llvm_headers)

# bitwring_target(TARGET [LLVM] [TEST]): our warnings and include root. LLVM links it; TEST compiles quickly, unoptimised.
function(bitwring_target target)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${BITWRING_WERROR}>:-Werror>)
  if("LLVM" IN_LIST ARGN)
    target_link_libraries(${target} PUBLIC bitwring_llvm)
  endif()
  if("TEST" IN_LIST ARGN)
    target_compile_options(${target} PRIVATE -O0)
    bitwring_use_precompiled(${target} test)
  elseif("LLVM" IN_LIST ARGN)
    bitwring_use_precompiled(${target} llvm)
  endif()
endfunction()

# bitwring_library(NAME [LLVM] FILES GLOB... [USES TARGET...]): the static library bitwring_NAME.
function(bitwring_library name)
  cmake_parse_arguments(arg "LLVM" "" "FILES;USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FILES})
  add_library(bitwring_${name} STATIC ${sources})
  target_link_libraries(bitwring_${name} PUBLIC ${arg_USES})
  if(arg_LLVM)
    bitwring_target(bitwring_${name} LLVM)
  else()
    bitwring_target(bitwring_${name})
    set_target_properties(bitwring_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    bitwring_use_precompiled(bitwring_${name} std)
  endif()
endfunction()

# bitwring_embed(TARGET FUNCTION BASE DIR FILES FILE...): compiles files into TARGET, so that programs need none beside
# them. Declare `std::span<const bitwring::EmbeddedFile> bitwring::FUNCTION()`; names are relative to BASE.
function(bitwring_embed target function)
  cmake_parse_arguments(arg "" "BASE" "FILES" ${ARGN})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  file(CONFIGURE OUTPUT "${output}.list" CONTENT "${arg_FILES}" @ONLY)
  add_custom_command(OUTPUT "${output}" DEPENDS "${script}" "${output}.list" ${arg_FILES} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DBASE=${arg_BASE}" "-DOUTPUT=${output}" -P "${script}")
  target_sources(${target} PRIVATE "${output}")
endfunction()
