#!/bin/sh
# Type-checks the whole workspace for Windows, where that target's standard library can be had. Nothing is linked or run.
set -eu
cd "$(dirname "$0")/.."
target=x86_64-pc-windows-msvc
version=$(rustc --version | cut -d ' ' -f 2)
sysroot=$PWD/target/tools/windows-$version

if [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ]; then
  sysroot=$(rustc --print sysroot)
elif [ ! -d "$sysroot/lib/rustlib/$target" ] && ! micromamba create -y -q -p "$sysroot" -c conda-forge --no-deps "rust-std-$target=$version"; then
  echo "SKIPPED: Windows was not type-checked. Run \`rustup target add $target\`, or install micromamba."
  exit 0
fi

# The first variable keeps SQLite's C code from being compiled, and the override of its build script keeps ring's.
ring=$(cargo pkgid ring | sed 's/.*@//' | tr . _)
LIBSQLITE3_SYS_USE_PKG_CONFIG=1 CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $sysroot" \
  cargo clippy --locked --workspace --target "$target" --config "target.$target.ring_core_${ring}_.rustc-link-lib=[]" -- --deny warnings
