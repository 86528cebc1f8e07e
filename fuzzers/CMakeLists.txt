bitwring_library(mutators FILES mutators/*.cpp USES bitwring_records)
bitwring_library(fuzzers LLVM FILES campaign/*.cpp USES bitwring_mutators bitwring_triage)
