#!/bin/sh
# run.sh PROGRAMS [PYTEST OPTION...]: packs the built programs in a folder, and tries each package in a throwaway home.
set -eu
TOMC_BINARIES=$(cd "$1" && pwd)
export TOMC_BINARIES
shift
cd "$(dirname "$0")/../.."

if ! command -v pwsh >/dev/null; then
  [ -x target/tools/powershell/bin/pwsh ] || micromamba create -y -q -p target/tools/powershell -c conda-forge powershell ||
    echo "PowerShell was not found, so the tests of install.ps1 are skipped. Install it, or micromamba."
  PATH=$PATH:$PWD/target/tools/powershell/bin
fi
"$(installers/python-tools.sh)/python" -B -m pytest -p no:cacheprovider -ra --tb=short tests/packages "$@"
