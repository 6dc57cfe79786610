#!/bin/sh
# Fuzzes the named targets, or all seven, for ten minutes each. It needs `cargo install --locked cargo-fuzz`.
# Put what it finds, once that is fixed, in seeds/TARGET, where `make test` replays it.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- history facts transcripts imports bundles vaults shares
for target; do
  mkdir -p "target/fuzz/$target"
  cargo fuzz run --sanitizer none --features libfuzzer "$target" "target/fuzz/$target" "fuzz/seeds/$target" -- \
    -max_total_time=600 -max_len=8192 -timeout=5 -rss_limit_mb=1024 -artifact_prefix="target/fuzz/$target-"
done
