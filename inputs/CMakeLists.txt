# LLVM has both decompressors, but the `asan` build's is made without them.
find_library(BITWRING_MAGIC magic REQUIRED)
find_library(BITWRING_ZLIB z REQUIRED)
find_library(BITWRING_ZSTD zstd REQUIRED)
bitwring_library(inputs LLVM FILES *.cpp containers/*.cpp
  USES bitwring_records bitwring_system ${BITWRING_MAGIC} ${BITWRING_ZLIB} ${BITWRING_ZSTD})
