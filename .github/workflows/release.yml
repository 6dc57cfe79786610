name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

# Every address in the install scripts and the manifests comes from this one.
env:
  TOMC_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}

defaults:
  run:
    shell: bash

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a binary needs a C library as new as its builder's.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'Windows'
        run: choco install zip --no-progress
      - run: installers/build.sh
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/packages
          if-no-files-found: error

  container:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --file Containerfile --tag tomc .
      - run: docker run --rm tomc try

  release:
    if: github.ref_type == 'tag'
    needs: [packages, container]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: built
      # Every system builds the skill, so later copies replace earlier ones together with their sums.
      - run: mkdir packages && for system in built/*; do cp "$system"/* packages; done
      - name: Check that the tag is the program's version
        run: ls packages/"tomc-${GITHUB_REF_NAME#v}"-*.tar.gz
      - run: installers/index.sh packages
      - run: sha256sum --check SHA256SUMS
        working-directory: packages
      - run: gh release create "$GITHUB_REF_NAME" packages/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
