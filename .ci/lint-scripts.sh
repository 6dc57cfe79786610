#!/bin/sh
# Lints everything that is neither Rust nor the window: Python, shell, the npm launcher and the workflows.
set -eu
cd "$(dirname "$0")/.."
installers/prerequisites.sh lint
tools=$(installers/python-tools.sh)

# each_file PATTERN COMMAND...: runs the command on the files of the checkout that match.
each_file() {
  pattern=$1
  shift
  git ls-files -z --cached --others --exclude-standard "$pattern" | xargs -0 "$@"
}

each_file '*.py' "$tools/ruff" check --quiet
each_file '*.py' "$tools/ruff" format --check --quiet
each_file '*.py' "$tools/mypy" --strict --cache-dir target/tools/mypy-cache
each_file '*.sh' shellcheck --external-sources .ci/run
node --check installers/npm/tomc.js
"$tools/check-jsonschema" --builtin-schema vendor.github-workflows .github/workflows/*.yml
