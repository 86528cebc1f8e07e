bitwring_library(records FILES *.cpp */*.cpp)
