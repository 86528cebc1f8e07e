# For projects/bitwring/ of OSS-Fuzz, beside project.yaml. Give BITWRING_REPOSITORY its value there.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG BITWRING_REPOSITORY
RUN apt-get update && apt-get install -y --no-install-recommends libtomlplusplus-dev ninja-build
RUN git clone --depth 1 https://github.com/llvm/llvm-project.git $SRC/llvm-project
RUN git clone --depth 1 "$BITWRING_REPOSITORY" $SRC/bitwring
WORKDIR $SRC/bitwring
RUN cp .clusterfuzzlite/build.sh $SRC/
