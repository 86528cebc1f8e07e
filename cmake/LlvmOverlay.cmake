# Compiles LLVM's reader, writer, enumerator and metadata code, and their ThinLTO clients, again, with assertions and coverage. Linked whole and
# ahead of LLVM's own libraries, these objects stand in for their stock twins.

set(llvm "${BITWRING_LLVM_SOURCE}/llvm")
set(version_file "${BITWRING_LLVM_SOURCE}/cmake/Modules/LLVMVersion.cmake")
if(NOT EXISTS "${llvm}/lib/Bitcode" OR NOT EXISTS "${version_file}")
  message(FATAL_ERROR "BITWRING_LLVM_SOURCE=${BITWRING_LLVM_SOURCE} is not an llvm-project tree of LLVM 19 or newer")
endif()
file(STRINGS "${version_file}" source_version REGEX "set\\(LLVM_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM source_version REPLACE "[^0-9]" "")
list(JOIN source_version "." source_version)
if(NOT source_version VERSION_EQUAL "${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}")
  message(FATAL_ERROR "The source in ${BITWRING_LLVM_SOURCE} is LLVM ${source_version}, but the libraries in "
    "${LLVM_DIR} are LLVM ${LLVM_PACKAGE_VERSION}. Pass -DLLVM_DIR= with libraries of the same version.")
endif()

set(BITWRING_OVERLAY_FILES
  Bitcode/Reader/BitcodeReader.cpp Bitcode/Reader/MetadataLoader.cpp Bitcode/Reader/ValueList.cpp
  Bitcode/Writer/BitcodeWriter.cpp Bitcode/Writer/ValueEnumerator.cpp Bitstream/Reader/BitstreamReader.cpp
  IR/AutoUpgrade.cpp IR/DebugInfoMetadata.cpp IR/DebugProgramInstruction.cpp IR/Metadata.cpp
  Analysis/ModuleSummaryAnalysis.cpp Linker/IRMover.cpp Object/IRSymtab.cpp Transforms/IPO/FunctionImport.cpp
  Transforms/IPO/ThinLTOBitcodeWriter.cpp)
list(TRANSFORM BITWRING_OVERLAY_FILES PREPEND "${llvm}/lib/" OUTPUT_VARIABLE BITWRING_OVERLAY_SOURCES)

# Only these headers come from the tree: the rest must be the ones that the libraries were built with.
set(overlay_include "${PROJECT_BINARY_DIR}/llvm-overlay")
file(MAKE_DIRECTORY "${overlay_include}/llvm")
foreach(folder Bitcode Bitstream)
  file(CREATE_LINK "${llvm}/include/llvm/${folder}" "${overlay_include}/llvm/${folder}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${llvm}/lib/Bitcode/Writer" "${overlay_include}/llvm/PrivateWriter" SYMBOLIC)
target_include_directories(bitwring_llvm_headers SYSTEM BEFORE INTERFACE "$<BUILD_INTERFACE:${overlay_include}>")
target_compile_definitions(bitwring_llvm_headers INTERFACE "$<BUILD_INTERFACE:BITWRING_HAS_LLVM_SOURCE>")

# bitwring_compile_overlay(TARGET FLAGS SOURCE...): compiles LLVM's files into TARGET, instrumented by FLAGS.
function(bitwring_compile_overlay target flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
  # A crash's signature names functions, so each keeps its frame, at every level of optimisation.
  list(APPEND flags -finline-hint-functions -fno-optimize-sibling-calls)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-w;-UNDEBUG;-fno-exceptions;-gline-tables-only;${flags}>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>>:-fno-rtti>")
  target_link_libraries(${target} PRIVATE bitwring_llvm_headers)
  if("-fcoverage-mapping" IN_LIST flags)
    # clang writes a corrupt mapping for a function that includes a system header, as LLVM's do their .def files.
    target_compile_options(${target} PRIVATE --no-system-header-prefix=llvm/)
  endif()
endfunction()

add_library(bitwring_llvm_overlay STATIC "${PROJECT_SOURCE_DIR}/oracle/llvm/coverage_hooks.c")
bitwring_compile_overlay(bitwring_llvm_overlay "${BITWRING_COVERAGE_FLAGS}" ${BITWRING_OVERLAY_SOURCES})
if(BITWRING_COVERAGE_FLAGS MATCHES "-fprofile-instr-generate")
  target_link_options(bitwring_llvm INTERFACE -fprofile-instr-generate)
endif()
# A program may name another overlay in its BITWRING_OVERLAY property, as those with planted faults do.
set(own_overlay "$<TARGET_PROPERTY:BITWRING_OVERLAY>")
target_link_libraries(bitwring_llvm INTERFACE
  "$<BUILD_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,$<IF:$<BOOL:${own_overlay}>,${own_overlay},bitwring_llvm_overlay>>>"
  "$<INSTALL_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,bitwring::llvm_overlay>>")
