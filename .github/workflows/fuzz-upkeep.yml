name: Prune the corpus and measure coverage
on:
  schedule:
    - cron: "43 5 * * *"
  workflow_dispatch:
permissions: read-all
jobs:
  prune:
    uses: ./.github/workflows/clusterfuzzlite.yml
    with: {mode: prune, seconds: 1200}
  coverage:
    uses: ./.github/workflows/clusterfuzzlite.yml
    with: {mode: coverage, seconds: 600, sanitizer: coverage}
