bitwring_library(triage LLVM FILES *.cpp */*.cpp USES bitwring_inputs bitwring_oracle)
file(GLOB page_parts CONFIGURE_DEPENDS page/*)
bitwring_embed(bitwring_triage embeddedPageParts BASE "${CMAKE_CURRENT_SOURCE_DIR}/page" FILES ${page_parts})
