bitwring_library(support LLVM FILES *.cpp)
