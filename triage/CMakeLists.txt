bitwring_library(triage LLVM FILES *.cpp */*.cpp USES bitwring_inputs bitwring_implementations)
