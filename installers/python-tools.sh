#!/bin/sh
# Installs the tools of requirements.txt into target/tools/python if they are missing, and prints their folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
environment=$(dirname "$here")/target/tools/python

case $(uname) in
  Linux | Darwin) python=python3 tools=$environment/bin ;;
  *) python=python tools=$environment/Scripts ;;
esac
if ! cmp -s "$here/requirements.txt" "$environment/requirements.txt"; then
  echo "Installing the Python tools into $environment." >&2
  "$python" -m venv --clear "$environment"
  "$tools/python" -m pip install --quiet --disable-pip-version-check --requirement "$here/requirements.txt" >&2
  cp "$here/requirements.txt" "$environment"
fi
echo "$tools"
