#!/usr/bin/env bash
# The build step of OSS-Fuzz and ClusterFuzzLite: puts each fuzz target in $OUT with its seeds, dictionary and options.
# Besides their variables, it reads:
#   BITWRING_EXTRA_TARGETS  more targets to ship, such as "read assembly"
#   BITWRING_LLVM_SOURCE    the llvm-project tree (default: $SRC/llvm-project)
#   BITWRING_CACHE          where LLVM's libraries are built (default: $WORK)
#   LLVM_TABLEGEN           a llvm-tblgen of the tree's version, to spare building one
#   LLVM_DIR                libraries already built with the same flags, to spare building them
set -euo pipefail
BITWRING_CACHE=${BITWRING_CACHE:-$WORK}
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../lib/common.sh"

source=${BITWRING_LLVM_SOURCE:-$SRC/llvm-project}
build=$WORK/bitwring-build
# `read` dies within seconds of a crash on damaged input that is known already, and so would find nothing.
# `assembly` feeds LLVM's text parser, whose crashes are not faults of bitcode.
read -ra extra <<<"${BITWRING_EXTRA_TARGETS-}"
targets=(roundtrip encodings tracking "${extra[@]}")
for target in "${extra[@]}"; do
  grep -qF "BITWRING_TARGET(\"$target\"," "$root/fuzzers/targets/targets.def" ||
    die "BITWRING_EXTRA_TARGETS: there is no target '$target'"
done

# Instrumentation for coverage goes only to the reader, the writer and the metadata code. Sanitizers go everywhere.
coverage=()
take_coverage_flags() {
  local flag flags kept=()
  read -ra flags <<<"${!1}"
  coverage=()
  for flag in "${flags[@]}"; do
    case $flag in
    -fsanitize=fuzzer-no-link | -fsanitize-coverage=* | -fprofile-instr-generate | -fcoverage-mapping) coverage+=("$flag") ;;
    *) kept+=("$flag") ;;
    esac
  done
  export "$1=${kept[*]}"
}
take_coverage_flags CFLAGS
take_coverage_flags CXXFLAGS

llvm_dir=${LLVM_DIR:-$("$root/scripts/build-llvm" "$source" "$cache" ${LLVM_TABLEGEN:+"-DLLVM_TABLEGEN=$LLVM_TABLEGEN"})}

# The service's compiler is newer than the one that our warnings are held to.
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DBITWRING_WERROR=OFF -DBITWRING_FUZZERS_ONLY=ON \
  "-DLLVM_DIR=$llvm_dir" "-DBITWRING_LLVM_SOURCE=$source" "-DCMAKE_C_FLAGS=$CFLAGS" "-DCMAKE_CXX_FLAGS=$CXXFLAGS" \
  "-DCMAKE_EXE_LINKER_FLAGS=${LDFLAGS-}" \
  "-DBITWRING_COVERAGE_FLAGS=${coverage[*]}" "-DBITWRING_FUZZING_ENGINE=$LIB_FUZZING_ENGINE ${coverage[*]}"
cmake --build "$build" --target "${targets[@]}" fuzz_assets

for target in "${targets[@]}"; do
  cp "$build/bin/$target" "$OUT/"
  "$root/scripts/oss-fuzz/pack-assets" "$build/fuzz-assets" "$target" "$OUT"
done
