FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libtomlplusplus-dev ninja-build
# A release, so that a pull request is not blamed for what changed in LLVM overnight.
ARG LLVM_TAG=llvmorg-19.1.7
RUN git clone --depth 1 --branch $LLVM_TAG https://github.com/llvm/llvm-project.git $SRC/llvm-project
COPY . $SRC/bitwring
WORKDIR $SRC/bitwring
COPY .clusterfuzzlite/build.sh $SRC/
