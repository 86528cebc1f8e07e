# What the ClusterFuzzLite workflows share: build the targets, then run them in one mode.
name: ClusterFuzzLite job
on:
  workflow_call:
    inputs:
      mode: {type: string, required: true}
      seconds: {type: number, required: true}
      sanitizer: {type: string, default: address}
permissions: read-all
jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ inputs.sanitizer }}
          github-token: ${{ github.token }}
          # The coverage is LLVM's, so it cannot tell which targets a change to this repository affects.
          keep-unaffected-fuzz-targets: true
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: ${{ inputs.mode }}
          fuzz-seconds: ${{ inputs.seconds }}
          sanitizer: ${{ inputs.sanitizer }}
          github-token: ${{ github.token }}
