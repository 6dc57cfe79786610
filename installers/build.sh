#!/bin/sh
# Compiles the three programs for release, and builds every package for this system into target/packages.
set -eu
cd "$(dirname "$0")/.."

installers/prerequisites.sh packages
npm --prefix ui ci --no-audit --no-fund
npm --prefix ui run build
# Link-time optimisation makes the program a few percent faster and a fifth smaller in memory. It also
# makes the build longer, so a build from source goes without.
export CARGO_PROFILE_RELEASE_LTO=thin
cargo build --locked --release --target-dir target --package tomc --package tomc-desktop --package tomc-media

rm -rf target/packages
installers/pack.sh target/release target/packages
installers/index.sh target/packages
ls -l target/packages
