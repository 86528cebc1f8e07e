find_package(Threads REQUIRED)
bitwring_library(conformance LLVM FILES *.cpp USES bitwring_triage bitwring_corpus bitwring_neon Threads::Threads)

file(GLOB templates CONFIGURE_DEPENDS site/*.html)
bitwring_embed(bitwring_conformance embeddedSiteTemplates BASE "${CMAKE_CURRENT_SOURCE_DIR}/site" FILES ${templates})
set(reproducers "${PROJECT_SOURCE_DIR}/reproducers")
file(GLOB inputs CONFIGURE_DEPENDS "${reproducers}/*/*.ll" "${reproducers}/*/*.bc" "${reproducers}/*/*.bct")
bitwring_embed(bitwring_conformance embeddedReproducers BASE "${reproducers}" FILES ${inputs})
