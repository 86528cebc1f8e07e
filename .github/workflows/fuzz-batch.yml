name: Batch fuzzing
on:
  schedule:
    - cron: "17 */12 * * *"
  workflow_dispatch:
permissions: read-all
jobs:
  fuzz:
    uses: ./.github/workflows/clusterfuzzlite.yml
    with: {mode: batch, seconds: 7200}
