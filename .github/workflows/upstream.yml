name: Upstream

on:
  schedule:
    - cron: '23 5 * * 1'
  workflow_dispatch:

permissions:
  contents: read

# A run is never cancelled for a newer one, because the live check has to delete the stores that it creates.
concurrency:
  group: ${{ github.workflow }}
  cancel-in-progress: false

# Naming the shell turns on pipefail, so that `tee` does not hide an exit code.
defaults:
  run:
    shell: bash

jobs:
  spec:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install 1.100.1 --profile minimal
          rustup default 1.100.1
      - uses: Swatinem/rust-cache@v2
        with:
          # This job reports news from the vendor by failing.
          cache-on-failure: true
      - name: Download Anthropic's OpenAPI document
        env:
          URL: https://raw.githubusercontent.com/anthropics/anthropic-sdk-typescript/main/scripts/mock-spec.json.gz
        run: |
          curl --fail --silent --show-error --location --retry 3 --output "$RUNNER_TEMP/anthropic.json.gz" "$URL"
          gunzip "$RUNNER_TEMP/anthropic.json.gz"
      - name: Apply its additions to our spec, and report the other differences
        run: cargo xtask upstream "$RUNNER_TEMP/anthropic.json" --apply --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      # The step above fails if any difference remains, but it has still applied the additions.
      - name: Generate the crate
        if: ${{ !cancelled() }}
        run: cargo xtask generate
      - name: Show the patch, and fail if there is one
        id: patch
        if: ${{ !cancelled() }}
        run: |
          patch="$RUNNER_TEMP/upstream.patch"
          git add --all
          git diff --cached --output="$patch"
          if [ ! -s "$patch" ]; then exit 0; fi
          echo "exists=true" >> "$GITHUB_OUTPUT"
          {
            echo '## The patch'
            echo
            echo 'Download the artifact upstream.patch and run git apply on it. This shows at most its first 100 kB.'
            echo
            # The fence is longer than any run of backticks in the patch, so the vendor's text cannot close it.
            ticks=$({ echo '``'; grep -o '`\+' "$patch" || true; } | sort | tail -n 1)
            echo "\`${ticks}diff"
            head -c 100000 "$patch"
            printf '\n`%s\n' "$ticks"
          } >> "$GITHUB_STEP_SUMMARY"
          echo "::error::The vendor's API has additions. The job summary has the patch."
          exit 1
      - if: ${{ !cancelled() && steps.patch.outputs.exists == 'true' }}
        uses: actions/upload-artifact@v7
        with:
          name: upstream.patch
          path: ${{ runner.temp }}/upstream.patch

  sdk:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install 1.100.1 --profile minimal
          rustup default 1.100.1
      - uses: Swatinem/rust-cache@v2
      - name: Compare our requests with those of the newest official Python SDK
        env:
          INTEROP_SDK: anthropic
        run: tests/interop/run

  live:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      # A condition cannot read a secret. Only the last step gets the key itself.
      HAS_KEY: ${{ secrets.MEMORY_STORES_LIVE_KEY != '' }}
    steps:
      - if: env.HAS_KEY == 'true'
        uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        if: env.HAS_KEY == 'true'
        run: |
          rustup toolchain install 1.100.1 --profile minimal
          rustup default 1.100.1
      - if: env.HAS_KEY == 'true'
        uses: Swatinem/rust-cache@v2
      - name: Build the check
        if: env.HAS_KEY == 'true'
        run: cargo xtask live --help
      - name: Compare the spec and the fake with the live service
        if: env.HAS_KEY == 'true'
        env:
          MEMORY_STORES_LIVE_KEY: ${{ secrets.MEMORY_STORES_LIVE_KEY }}
        run: cargo xtask live --write | tee -a "$GITHUB_STEP_SUMMARY"
