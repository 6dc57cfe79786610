#!/bin/sh
# Installs the pinned assistants into this folder, and runs the tests that use them with no network but loopback.
set -eu
cd "$(dirname "$0")/../.."

if ! node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor >= 2223 ? 0 : 1)'; then
  [ -x target/tools/node/bin/node ] || micromamba create -y -q -p target/tools/node -c conda-forge 'nodejs>=22.23' ||
    { echo "The MCP Inspector needs Node 22.23 or later." >&2; exit 1; }
  PATH=$PWD/target/tools/node/bin:$PATH
fi
installed=tests/clients/node_modules/.package-lock.json
if [ ! -f "$installed" ] || [ -n "$(find tests/clients/package-lock.json -newer "$installed")" ]; then
  npm --prefix tests/clients ci --ignore-scripts --no-audit --no-fund
fi

cargo build --locked --package tomc
cargo test --locked --package tomc-tests --no-run
TOMC_TEST_NODE=$(command -v node) unshare --map-current-user --keep-caps --net --pid --fork --kill-child --mount-proc \
  sh -c 'ip link set lo up && exec cargo test --offline --locked --package tomc-tests -- --ignored --skip media:: "$@"' sh "$@"
