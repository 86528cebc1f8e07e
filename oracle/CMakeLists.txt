bitwring_library(oracle LLVM FILES *.cpp */*.cpp USES bitwring_records)
