# Checks the Rust dependencies against deny.toml. It runs weekly too, since an advisory needs no commit to appear.
# UNTRIED: this workflow has never run.
name: Dependencies

on:
  push:
    paths: ["**/Cargo.toml", Cargo.lock, deny.toml, .github/workflows/dependencies.yml]
  pull_request:
    paths: ["**/Cargo.toml", Cargo.lock, deny.toml, .github/workflows/dependencies.yml]
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  deny:
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - name: Install cargo-deny
        run: cargo install --locked cargo-deny@0.19.0
      - name: Check advisories, licences, bans and sources
        run: cargo deny --locked check
