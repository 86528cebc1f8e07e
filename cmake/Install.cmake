# `cmake --install` and CPack. Seeds, known findings and templates are compiled in, so the programs need no data files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A campaign looks for its programs in ../libexec/bitwring from the command, wherever the two are.
install(TARGETS bitwring bitwring-llvm DESTINATION bin)
install(TARGETS ${BITWRING_FUZZ_PROGRAMS} DESTINATION libexec/bitwring)

add_custom_command(OUTPUT bitwring.1 bitwring.bash DEPENDS bitwring VERBATIM
  COMMAND bitwring manual -o bitwring.1
  COMMAND bitwring completion -o bitwring.bash)
add_custom_target(manual ALL DEPENDS bitwring.1 bitwring.bash)
install(FILES "${PROJECT_BINARY_DIR}/bitwring.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/bitwring.bash" DESTINATION share/bash-completion/completions RENAME bitwring)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# The CMake package. Installed headers are a promise to users, so they are only those that a fuzz target needs.
set(libraries bitwring_support bitwring_schema bitwring_records bitwring_mutators bitwring_corpus bitwring_input_vs_output
  bitwring_oracle bitwring_llvm bitwring_llvm_headers)
if(TARGET bitwring_llvm_overlay)
  list(APPEND libraries bitwring_llvm_overlay)
endif()
foreach(library IN LISTS libraries)
  string(REPLACE "bitwring_" "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
endforeach()
target_compile_features(bitwring_records PUBLIC cxx_std_20)
install(TARGETS ${libraries} EXPORT bitwring-targets ARCHIVE DESTINATION lib/bitwring INCLUDES DESTINATION include/bitwring)
foreach(header corpus/corpus.h fuzzers/mutators/mutate.h oracle/codec.h oracle/finding.h oracle/known.h oracle/oracle.h
    support/embedded_file.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/bitwring/${folder})
endforeach()
install(EXPORT bitwring-targets NAMESPACE bitwring:: DESTINATION lib/cmake/bitwring)
configure_file(cmake/bitwring-config.cmake.in bitwring-config.cmake @ONLY)
write_basic_package_version_file(bitwring-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/bitwring-config.cmake" "${PROJECT_BINARY_DIR}/bitwring-config-version.cmake"
  DESTINATION lib/cmake/bitwring)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The bitwring maintainers")
set(CPACK_PACKAGE_FILE_NAME "bitwring-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
# Crash signatures come from the programs' own symbol tables.
set(CPACK_STRIP_FILES OFF)
# The packages for different LLVMs have the same files, so each takes the place of any other.
set(CPACK_DEBIAN_PACKAGE_NAME "bitwring-llvm${LLVM_VERSION_MAJOR}")
foreach(relation PROVIDES CONFLICTS REPLACES)
  set(CPACK_DEBIAN_PACKAGE_${relation} bitwring)
endforeach()
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++, llvm-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
