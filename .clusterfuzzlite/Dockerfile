FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libtomlplusplus-dev ninja-build
COPY . $SRC/bitwring
WORKDIR $SRC/bitwring
RUN scripts/oss-fuzz/clone-llvm $SRC/llvm-project
COPY .clusterfuzzlite/build.sh $SRC/
