name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# A new push cancels the run of a pull request, but never a run on main.
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

env:
  # rustup uses this toolchain for every command.
  RUSTUP_TOOLCHAIN: 1.100.1

# Naming the shell turns on pipefail, so that `tee` does not hide an exit code.
defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          # `xtask diff` reads the spec at the merge base.
          fetch-depth: 0
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      # This precedes the cache action, whose `cargo metadata` would update a stale lock file.
      - name: Check that Cargo.lock is up to date
        run: cargo update --workspace --locked
      - uses: Swatinem/rust-cache@v2
        with:
          # Pull requests restore the cache of main, and do not evict it.
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - name: Compare the crate with the spec
        run: cargo xtask generate --check --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Compare the spec with the base branch
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: cargo xtask diff --base "$BASE" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - run: .ci/run

  advisories:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-deny@0.22.3
      - name: Check the dependencies against the RustSec database
        run: cargo deny --locked check advisories

  # `xtask diff` runs one generator on both specs, so it cannot see a break that comes from the generator or the runtime.
  semver:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-semver-checks@0.52.0
      - name: Compare the crate with the base branch
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: cargo semver-checks --package anthropic-memory-stores --baseline-rev "$BASE"
