#!/bin/sh
# pack.sh PROGRAMS OUT [KIND...]: packs the built programs in one folder into another, each package with a SHA-256 file.
# The kinds are archive, media, npm, wheel, plugins and desktop. By default it packs them all.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$here")
programs=$(cd "$1" && pwd)
mkdir -p "$2"
out=$(cd "$2" && pwd)
shift 2
[ $# -gt 0 ] || set -- archive media npm wheel plugins desktop
# shellcheck source=installers/common.sh
. "$here/common.sh"

host=$(rustc --print host-tuple)
exe=
case $host in
  *-linux-*) system=linux bundles=${TOMC_BUNDLES:-deb,rpm} ;;
  *-darwin) system=darwin bundles=dmg ;;
  *) system=win32 bundles=nsis exe=.exe ;;
esac
case $host in
  aarch64-*) processor=arm64 ;;
  *) processor=x64 ;;
esac
tomc=$programs/tomc$exe
version=$("$tomc" --version | cut -d ' ' -f 2)
name=$version-$host

mkdir -p "$root/target"
stage=$(mktemp -d "$root/target/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT
packed=$stage/packed
mkdir "$packed"

# Prints the path of one of the tools in installers/package.json.
node_tool() {
  [ -x "$here/node_modules/.bin/$1" ] || npm --prefix "$here" ci --no-audit --no-fund >&2
  echo "$here/node_modules/.bin/$1"
}

pack_archive() {
  mkdir "$stage/tomc-$name"
  cp "$tomc" "$root/LICENSE" "$stage/tomc-$name"
  if [ $system != win32 ]; then
    fill "$here/install.sh" >"$stage/tomc-$name/install.sh"
    chmod +x "$stage/tomc-$name/install.sh"
  fi
  tar -C "$stage" -czf "$packed/tomc-$name.tar.gz" "tomc-$name"
}

# This is for those who have `tomc` without the desktop app, and is unpacked beside it.
pack_media() {
  tar -C "$programs" -czf "$packed/tomc-media-$name.tar.gz" "tomc-media$exe"
}

# This is the package with this system's program. index.sh packs the one that users name.
pack_npm() {
  mkdir -p "$stage/npm/bin"
  cp "$tomc" "$stage/npm/bin"
  cp "$root/LICENSE" "$stage/npm"
  fill "$here/npm/platform.json" | sed "s/@SYSTEM@/$system/g; s/@PROCESSOR@/$processor/g" >"$stage/npm/package.json"
  (cd "$stage/npm" && npm pack --silent --pack-destination "$packed" >/dev/null)
}

wheel_platform() {
  case $system-$processor in
    linux-*)
      newest_glibc=$(grep -aoE 'GLIBC_2\.[0-9]+' "$tomc" | cut -d . -f 2 | sort -n | tail -n 1)
      echo "manylinux_2_${newest_glibc}_${host%%-*}"
      ;;
    darwin-arm64) echo macosx_11_0_arm64 ;;
    darwin-x64) echo macosx_11_0_x86_64 ;;
    win32-arm64) echo win_arm64 ;;
    win32-x64) echo win_amd64 ;;
  esac
}

pack_wheel() {
  tools=$("$here/python-tools.sh")
  cp -R "$here/python" "$stage/wheel"
  mkdir "$stage/wheel/programs"
  cp "$tomc" "$stage/wheel/programs"
  cp "$root/LICENSE" "$stage/wheel"
  (cd "$stage/wheel" && TOMC_VERSION=$version "$tools/hatchling" build --target wheel --directory "$packed")
  "$tools/wheel" tags --remove --platform-tag "$(wheel_platform)" "$packed"/*-any.whl >/dev/null
}

pack_plugins() {
  mcpb=$(node_tool mcpb)
  "$here/plugins.sh" "$tomc" "$stage"
  "$mcpb" validate "$stage/mcpb/manifest.json"
  "$mcpb" pack "$stage/mcpb" "$packed/tomc-$name.mcpb" >/dev/null
  (cd "$stage" && zip -qr "$packed/tomc-plugins-$name.zip" tomc-plugins && zip -qr "$packed/tomc-skill.zip" tomc-memory)
}

# Tauri's bundler takes the app from Cargo's target folder and writes into it, so it is given one of its own.
pack_desktop() {
  tauri=$(node_tool tauri)
  mkdir -p "$stage/release" "$root/target/sidecar"
  cp "$programs/tomc-desktop$exe" "$stage/release"
  cp "$tomc" "$root/target/sidecar/tomc-$host$exe"
  cp "$programs/tomc-media$exe" "$root/target/sidecar/tomc-media-$host$exe"
  (cd "$root" && CARGO_TARGET_DIR=$stage "$tauri" bundle --config installers/tauri.bundle.json --bundles "$bundles")
  bundle=$stage/release/bundle
  for package in "$bundle"/deb/*.deb "$bundle"/rpm/*.rpm "$bundle"/dmg/*.dmg "$bundle"/nsis/*.exe; do
    [ ! -f "$package" ] || cp "$package" "$packed/tomc-memory-$name.${package##*.}"
  done
}

for kind; do
  "pack_$kind"
done
cd "$packed"
write_sums tomc*
mv ./* "$out"
