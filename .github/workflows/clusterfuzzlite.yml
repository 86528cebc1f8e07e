# What the ClusterFuzzLite workflows share: build the targets, then run them in one mode or keep them.
name: ClusterFuzzLite job
on:
  workflow_call:
    inputs:
      # One of ClusterFuzzLite's modes, or `build` to upload the targets and run nothing.
      mode: {type: string, required: true}
      seconds: {type: number, default: 600}
      sanitizer: {type: string, default: address}
permissions: read-all
jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      # The actions clone the repository for themselves, but first look here for project.yaml's base_os_version.
      # Without it they would run the targets on an older system than the one that built them.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ inputs.sanitizer }}
          github-token: ${{ github.token }}
          # The coverage is LLVM's, so it cannot tell which targets a change to this repository affects.
          keep-unaffected-fuzz-targets: true
          upload-build: ${{ inputs.mode == 'build' }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        if: inputs.mode != 'build'
        with:
          mode: ${{ inputs.mode }}
          fuzz-seconds: ${{ inputs.seconds }}
          sanitizer: ${{ inputs.sanitizer }}
          github-token: ${{ github.token }}
