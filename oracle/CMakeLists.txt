bitwring_library(oracle LLVM FILES *.cpp */*.cpp USES bitwring_records bitwring_support)

file(GLOB_RECURSE findings CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/reproducers/finding.toml")
bitwring_embed(bitwring_oracle embeddedFindings BASE "${PROJECT_SOURCE_DIR}/reproducers" FILES ${findings})

# What a caller of registerTargets() links as well.
llvm_map_components_to_libnames(target_libraries AllTargetsAsmParsers AllTargetsDescs AllTargetsInfos)
add_library(bitwring_llvm_targets INTERFACE)
target_link_libraries(bitwring_llvm_targets INTERFACE bitwring_oracle ${target_libraries})
