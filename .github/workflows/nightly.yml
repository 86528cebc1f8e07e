# Fuzzes and runs the conformance report each night, and publishes the site on GitHub Pages.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

env:
  BITWRING: build/fuzz/bin/bitwring
  SHARDS: 4

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/build fuzz
      # An artifact would lose the files' modes.
      - run: tar -czf programs.tar.gz build/fuzz/bin
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: programs.tar.gz

  fuzz:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        machine: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - run: tar -xzf programs.tar.gz && scripts/install-llvms
      - uses: actions/cache/restore@v4
        with:
          path: nightly/campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      - run: scripts/nightly --dir nightly --time 3600 --no-report
      # A new finding fails this job, and the corpus and the finding are kept all the same.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fuzz-${{ matrix.machine }}
          path: nightly

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - run: |
          tar -xzf programs.tar.gz && scripts/install-llvms
          apt-get -qq install -y --no-install-recommends clang-14 clang-19 clang-22
      # An unexpected result is judged again with all the others, in `merge`.
      - run: scripts/nightly --dir nightly --no-fuzz -- --neon --shard "${{ matrix.shard }}/$SHARDS" || (($? == 1))
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            nightly/report/results.json
            nightly/report/cases

  merge:
    needs: [fuzz, shard]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    outputs:
      status: ${{ steps.report.outputs.status }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: artifacts
      - run: tar -xzf artifacts/programs/programs.tar.gz && scripts/install-llvms 19
      # Each machine began with last night's campaign, whose runs count once.
      - name: Merge the campaigns, whose findings the report then judges
        run: $BITWRING fuzz --out nightly/campaign --merge artifacts/fuzz-*/campaign || (($? == 1))
      - uses: actions/cache/save@v4
        with:
          path: nightly/campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/cache@v4
        with:
          path: nightly/report/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - id: report
        run: |
          status=0
          scripts/nightly --dir nightly --no-fuzz -- --merge artifacts/shard-* || status=$?
          echo "status=$status" >>"$GITHUB_OUTPUT"
          cat nightly/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: nightly/report

  publish:
    needs: merge
    if: ${{ !cancelled() && needs.merge.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
      - name: Fail on what is new, now that the site shows it
        env:
          STATUS: ${{ needs.merge.outputs.status }}
        run: exit "$STATUS"
