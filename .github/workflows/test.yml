name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      # Some tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95

      - if: runner.os == 'Linux'
        run: .ci/run

      # The tests of the window need X11, and compile only on Linux.
      - if: runner.os != 'Linux'
        run: |
          tests/models.sh
          npm --prefix ui ci --no-audit --no-fund
          npm --prefix ui run build
          npm --prefix ui test
          cargo build --locked --workspace
          cargo test --locked --workspace --no-fail-fast

      - if: runner.os == 'macOS' && !cancelled()
        run: tests/packages/run.sh target/debug

      # The tests of the packages need a Unix home, so Windows PowerShell tries its installer here.
      - if: runner.os == 'Windows' && !cancelled()
        run: installers/pack.sh target/debug target/packages archive && installers/index.sh target/packages
      - if: runner.os == 'Windows' && !cancelled()
        shell: powershell
        run: |
          $env:TOMC_RELEASE_URL = ([uri](Resolve-Path target/packages).Path).AbsoluteUri
          Get-Content -Raw target/packages/install.ps1 | Invoke-Expression
          tomc try
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          tomc upgrade
