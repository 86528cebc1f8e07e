bitwring_library(triage LLVM FILES *.cpp */*.cpp USES bitwring_inputs bitwring_implementations)

file(GLOB templates CONFIGURE_DEPENDS page/*.html)
bitwring_embed(bitwring_triage embeddedFaultTemplates BASE "${CMAKE_CURRENT_SOURCE_DIR}/page" FILES ${templates})
