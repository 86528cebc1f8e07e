# records/, the mutators and inputs/ compiled again, with sanitizers and coverage, and a fuzzer of each. Only built by name:
#
#   ninja -C build/fuzz records_fuzzer mutators_fuzzer containers_fuzzer bitwring_corpus
#   mkdir -p build/records-corpus build/mutators-corpus build/containers-corpus
#   build/fuzz/bin/records_fuzzer -max_len=8192 -max_total_time=1800 build/records-corpus build/fuzz/seeds
#   build/fuzz/bin/mutators_fuzzer -max_len=3000 -max_total_time=600 build/mutators-corpus build/fuzz/seeds corpus/seeds
#   build/fuzz/bin/containers_fuzzer -max_total_time=600 build/containers-corpus tests/cli/Inputs/toolchains
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
get_target_property(sources bitwring_records SOURCES)
get_target_property(schema_sources bitwring_schema SOURCES)
add_library(records_sanitized OBJECT ${sources} ${schema_sources})
add_dependencies(records_sanitized field_ids)
add_executable(records_fuzzer records_fuzzer.cpp)
set_target_properties(records_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(records_sanitized PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
# ASan cannot see an index past the end of a span that is still inside its pool, and libstdc++'s assertions can.
target_compile_options(records_sanitized PUBLIC ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_libraries(records_fuzzer PRIVATE records_sanitized ${sanitizers})

get_target_property(sources bitwring_mutators SOURCES)
add_library(mutators_sanitized OBJECT ${sources})
add_executable(mutators_fuzzer mutators_fuzzer.cpp)
set_target_properties(mutators_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(mutators_sanitized PRIVATE records_sanitized)
target_link_libraries(mutators_fuzzer PRIVATE mutators_sanitized records_sanitized ${sanitizers})

get_target_property(sources bitwring_inputs SOURCES)
add_library(inputs_sanitized OBJECT ${sources})
add_executable(containers_fuzzer containers_fuzzer.cpp)
set_target_properties(inputs_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(inputs_sanitized PRIVATE records_sanitized bitwring_llvm_headers)
target_link_libraries(containers_fuzzer PRIVATE inputs_sanitized records_sanitized bitwring_system ${BITWRING_MAGIC}
  ${BITWRING_ZLIB} ${BITWRING_ZSTD} ${sanitizers})
