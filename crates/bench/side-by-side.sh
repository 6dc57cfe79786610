#!/bin/sh
# Installs two other memory servers into target/tools, and measures all three with no network. Linux only.
set -eu
cd "$(dirname "$0")/../.."
tools=$PWD/target/tools

[ -x "$tools/mcpmem/bin/mcpmem" ] || cargo install --quiet --locked --no-default-features --root "$tools/mcpmem" mcpmem@3.0.7
[ -d "$tools/server-memory" ] ||
  npm install --prefix "$tools/server-memory" --ignore-scripts --no-audit --no-fund @modelcontextprotocol/server-memory@2026.8.31
cargo build --locked --release --package tomc --package tomc-bench
unshare --map-current-user --net "${CARGO_TARGET_DIR:-target}/release/tomc-bench" side-by-side "$tools/mcpmem/bin/mcpmem" \
  "$(node -p process.execPath)" "$tools/server-memory/node_modules/@modelcontextprotocol/server-memory/dist/index.js"
