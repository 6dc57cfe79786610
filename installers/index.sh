#!/bin/sh
# index.sh FOLDER: adds to the packages in a folder, which may come from several systems, what makes them a release.
# That is the install scripts, the npm package that users name, the manifests for Homebrew and winget, and SHA256SUMS.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
# shellcheck source=installers/common.sh
. "$here/common.sh"

set -- tomc-[0-9]*.tar.gz
[ -f "$1" ] || { echo "There is no archive of tomc in $PWD. Run pack.sh first." >&2; exit 1; }
version=$(echo "$1" | cut -d - -f 2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fill "$here/install.sh" >install.sh
fill "$here/install.ps1" >install.ps1

cp "$here/npm/tomc.js" "$here/npm/README.md" "$here/../LICENSE" "$stage"
fill "$here/npm/launcher.json" >"$stage/package.json"
npm pack --silent "$stage" >/dev/null
write_sums install.sh install.ps1 "tomc-memory-$version.tgz"

# A template writes @SHA256:FILE@ for a package's hash. It is left out if a package or the address is missing.
write_manifest() {
  fill "$1" >"$stage/manifest"
  [ -n "$repository" ] || return 0
  sed -n 's/.*@SHA256:\([^@]*\)@.*/\1/p' "$stage/manifest" >"$stage/packages"
  while read -r package; do
    [ -f "$package.sha256" ] || return 0
    hash=$(cut -d ' ' -f 1 "$package.sha256")
    sed "s/@SHA256:$package@/$hash/" "$stage/manifest" >"$stage/filled"
    mv "$stage/filled" "$stage/manifest"
  done <"$stage/packages"
  cp "$stage/manifest" "$(basename "$1")"
  write_sums "$(basename "$1")"
}
for template in "$here"/homebrew/* "$here"/winget/*; do
  write_manifest "$template"
done

cat ./*.sha256 >SHA256SUMS
