# What the fuzz targets need, which link no library but LLVM.
set(basic fork.cpp text.cpp toml.cpp)
bitwring_library(support LLVM FILES ${basic})

if(NOT BITWRING_FUZZERS_ONLY)
  file(GLOB others CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  list(REMOVE_ITEM others ${basic})
  bitwring_library(system LLVM FILES ${others} USES bitwring_support LLVMSymbolize)
  file(GLOB page_parts CONFIGURE_DEPENDS page/*)
  bitwring_embed(bitwring_system embeddedPageParts BASE "${CMAKE_CURRENT_SOURCE_DIR}/page" FILES ${page_parts})
endif()
