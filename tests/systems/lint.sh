#!/bin/sh
# lint.sh [TARGET...]: type-checks and lints the workspace and its tests for Windows and macOS.
# Nothing is linked or run, so neither system's SDK is needed.
set -eu
cd "$(dirname "$0")/../.."
[ $# -gt 0 ] || set -- x86_64-pc-windows-msvc aarch64-apple-darwin

for target; do
  sysroot=$(tests/systems/sysroot.sh "$target" check)
  if [ -z "$sysroot" ]; then
    echo "SKIPPED: the code for $target was not checked. Run \`rustup target add $target\`."
    continue
  fi
  # Some crates compile C or Objective-C, which would need the SDK's headers. No object file is
  # ever read, so a program that does nothing stands in for the compiler.
  variable=$(echo "$target" | tr - _)
  env "CC_$variable=true" "AR_$variable=$PWD/tests/systems/empty-archive.sh" \
    cargo clippy --locked --workspace --all-targets --keep-going --target "$target" \
    --config "target.$target.rustflags=['--sysroot', '$sysroot']" -- --deny warnings
done
