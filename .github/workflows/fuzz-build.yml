# A pull request's crash is tried on this build, and reported only if it is new.
name: Keep a build of the fuzz targets
on:
  push:
    branches: [main]
permissions: read-all
concurrency:
  group: ${{ github.workflow }}
  cancel-in-progress: true
jobs:
  build:
    uses: ./.github/workflows/clusterfuzzlite.yml
    with: {mode: build}
