# Records in against records out, with the exemptions for them. It links no LLVM.
set(without_llvm wording.cpp input_vs_output/*.cpp intended/data_layout.cpp intended/exemptions.cpp intended/records/*.cpp
  intended/upgrades/*.cpp)
bitwring_library(input_vs_output FILES ${without_llvm} USES bitwring_records)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
get_target_property(taken bitwring_input_vs_output SOURCES)
list(REMOVE_ITEM sources ${taken})
bitwring_library(oracle LLVM FILES ${sources} USES bitwring_input_vs_output bitwring_support)

file(GLOB_RECURSE findings CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/reproducers/finding.toml")
bitwring_embed(bitwring_oracle embeddedFindings BASE "${PROJECT_SOURCE_DIR}/reproducers" FILES ${findings})

# What a caller of registerTargets() links as well.
llvm_map_components_to_libnames(target_libraries AllTargetsAsmParsers AllTargetsDescs AllTargetsInfos)
add_library(bitwring_llvm_targets INTERFACE)
target_link_libraries(bitwring_llvm_targets INTERFACE bitwring_oracle ${target_libraries})
