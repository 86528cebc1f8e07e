# Copyright 2026 The bitwring authors
#
# Licensed under the Apache License, Version 2.0 (the "License");
# you may not use this file except in compliance with the License.
# You may obtain a copy of the License at
#
#      http://www.apache.org/licenses/LICENSE-2.0
#
# Unless required by applicable law or agreed to in writing, software
# distributed under the License is distributed on an "AS IS" BASIS,
# WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
# See the License for the specific language governing permissions and
# limitations under the License.
#
################################################################################

# For projects/bitwring/ of OSS-Fuzz, beside project.yaml. Give BITWRING_REPOSITORY its value there.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG BITWRING_REPOSITORY
RUN apt-get update && apt-get install -y --no-install-recommends libtomlplusplus-dev ninja-build
RUN git clone --depth 1 "$BITWRING_REPOSITORY" $SRC/bitwring
WORKDIR $SRC/bitwring
RUN scripts/oss-fuzz/clone-llvm $SRC/llvm-project
RUN cp .clusterfuzzlite/build.sh $SRC/
