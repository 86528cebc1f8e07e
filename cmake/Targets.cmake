# How the project's own libraries and programs are compiled.

# bitwring_target(TARGET [LLVM]): our warnings and include root, and the precompiled standard (and LLVM) headers.
function(bitwring_target target)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
  if("LLVM" IN_LIST ARGN)
    target_link_libraries(${target} PUBLIC bitwring_llvm)
  endif()
endfunction()

# bitwring_library(NAME [LLVM] FILES GLOB... [USES TARGET...]): the static library bitwring_NAME.
function(bitwring_library name)
  cmake_parse_arguments(arg "LLVM" "" "FILES;USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FILES})
  if(NOT sources)
    add_library(bitwring_${name} INTERFACE)
    target_link_libraries(bitwring_${name} INTERFACE ${arg_USES})
    return()
  endif()
  add_library(bitwring_${name} STATIC ${sources})
  target_link_libraries(bitwring_${name} PUBLIC ${arg_USES})
  if(arg_LLVM)
    bitwring_target(bitwring_${name} LLVM)
  else()
    bitwring_target(bitwring_${name})
    set_target_properties(bitwring_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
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
