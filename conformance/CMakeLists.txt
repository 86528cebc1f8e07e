bitwring_library(conformance LLVM FILES *.cpp */*.cpp USES bitwring_triage)
