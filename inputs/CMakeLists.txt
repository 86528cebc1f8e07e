bitwring_library(inputs LLVM FILES *.cpp USES bitwring_records bitwring_system)
