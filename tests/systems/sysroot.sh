#!/bin/sh
# sysroot.sh TARGET check|build: prints a folder that holds Rust's standard library for TARGET, or
# nothing if it cannot be had. With `check`, the library need only be good for type-checking.
#
# It tries the installed toolchain, then conda-forge's build, and then builds the library itself.
set -eu
cd "$(dirname "$0")/../.."
target=$1
action=$2
version=$(rustc --version | cut -d ' ' -f 2)
installed=$(rustc --print sysroot)
sysroot=$PWD/target/tools/$target-$version

from_conda_forge() {
  micromamba create --yes --quiet --no-deps --channel conda-forge --prefix "$2" "$1=$version" >/dev/null 2>&1
}

build_from() {
  cargo init --quiet --lib --vcs none --name empty "$work/empty"
  # Only a nightly Cargo builds the library, so this one is told to act as one.
  RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$1 cargo "$action" --quiet --release -Zbuild-std=std,test \
    --manifest-path "$work/empty/Cargo.toml" --target "$target" --target-dir "$work/built"
  mkdir -p "$sysroot/lib/rustlib/$target"
  rm "$work/built/$target/release/deps/"*empty-*
  mv "$work/built/$target/release/deps" "$sysroot/lib/rustlib/$target/lib"
}

if [ -d "$installed/lib/rustlib/$target" ]; then
  sysroot=$installed
elif [ ! -d "$sysroot/lib/rustlib/$target/lib" ] && ! from_conda_forge "rust-std-$target" "$sysroot"; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  library=lib/rustlib/src/rust/library
  if [ -d "$installed/$library" ]; then
    build_from "$installed/$library"
  elif from_conda_forge rust-src "$work/source"; then
    build_from "$work/source/$library"
  else
    exit 0
  fi
fi
echo "$sysroot"
