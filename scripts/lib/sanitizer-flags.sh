# shellcheck shell=bash
# The flags that OSS-Fuzz compiles with under AddressSanitizer, less its engine's instrumentation.
asan_cflags="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
asan_cflags+=" -fsanitize=address -fsanitize-address-use-after-scope"
asan_cxxflags="$asan_cflags -stdlib=libc++"
# Debian's libFuzzer needs libstdc++ even beside libc++. The service's has a C++ library of its own inside it.
libfuzzer_flags="-fsanitize=fuzzer -l:libstdc++.so.6"
export asan_cflags asan_cxxflags libfuzzer_flags
