#!/bin/sh
# Installs or upgrades the `tomc` beside this script, into the folder given or else ~/.local/bin.
set -eu

folder=${1:-$HOME/.local/bin}
mkdir -p "$folder"
# A rename replaces a program even while assistants are running it.
staged=$(mktemp "$folder/.tomc.XXXXXX")
trap 'rm -f "$staged"' EXIT
cp "$(dirname "$0")/tomc" "$staged"
chmod 755 "$staged"
version=$("$staged" --version)
mv -f "$staged" "$folder/tomc"

case ":$PATH:" in
  *":$folder:"*) echo "Installed $version. Next: tomc setup" ;;
  *) echo "Installed $version. $folder is not on your PATH, so next: \"$folder/tomc\" setup" ;;
esac
