# Builds the installers for a tag, and drafts a release with them.
# UNTRIED: this workflow has never run, and no installer for macOS or Windows has been built. Neither is signed with a
# developer's certificate.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux that is served, since a .deb needs the C library that it was built on.
        system: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.system }}
    # A failure on an untried system does not hold the .deb back.
    continue-on-error: ${{ !startsWith(matrix.system, 'ubuntu') }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - name: Build the installer
        run: scripts/package
      - name: Install it and run the tour
        if: runner.os == 'Linux'
        run: scripts/test-package target/package/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/package/workcenter_*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: installers
          merge-multiple: true
      - name: Draft the release
        working-directory: installers
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum workcenter_* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Work Center $GITHUB_REF_NAME" \
            --notes "The installers for macOS and Windows are untried, and not signed." ./*
